#pragma once

#include <oclpp/memory/memory.hpp>
#include <oclpp/runtime/command.hpp>

namespace oclpp {
namespace detail {

/// An operation on a range of a buffer, in elements.
struct OCLPP_API RangeOp : Operation {
    void check_handles() const override;
    Ref<MemoryHead> memory;
    std::size_t element_size = 1;
    std::size_t offset = 0;
    std::optional<std::size_t> len;
};

} // namespace detail

/// The options of the commands that work on one range of a buffer.
template <class Derived, class Op>
class RangeCommand : public Command<Derived, Op> {
public:
    /// The first element of the buffer to work on; 0 by default.
    Derived& offset(std::size_t elements) & {
        this->op().offset = elements;
        return this->self();
    }
    Derived offset(std::size_t elements) && { return std::move(offset(elements)); }

    /// How many elements. By default the host range's length if there is one, else all to the end.
    Derived& len(std::size_t elements) & {
        this->op().len = elements;
        return this->self();
    }
    Derived len(std::size_t elements) && { return std::move(len(elements)); }

protected:
    using Command<Derived, Op>::Command;
};

} // namespace oclpp
