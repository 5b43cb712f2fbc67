#pragma once

#include <oclpp/memory/range_command.hpp>

namespace oclpp {
namespace detail {

struct CopyOp : RangeOp {
    Ref<MemoryHead> dst;
    std::size_t dst_offset = 0;
};

OCLPP_API CopyOp* make_copy(const Memory& src, const Memory& dst, std::size_t element_size);

} // namespace detail

/// Copies a range of one buffer to another, or to elsewhere in the same. It does not block. The default
/// queue is the source's, else the destination's. Throws Error if the ranges overlap or either doesn't fit.
class [[nodiscard]] CopyCmd : public RangeCommand<CopyCmd, detail::CopyOp> {
public:
    /// The first element of the destination to write; 0 by default.
    CopyCmd& dst_offset(std::size_t elements) & {
        op().dst_offset = elements;
        return *this;
    }
    CopyCmd dst_offset(std::size_t elements) && { return std::move(dst_offset(elements)); }

private:
    friend detail::Internals;
    explicit CopyCmd(detail::CopyOp* operation) : RangeCommand(operation) {}
};

} // namespace oclpp
