#pragma once

#include <oclpp/base/dims.hpp>
#include <oclpp/memory/memory.hpp>
#include <oclpp/runtime/command.hpp>

namespace oclpp {
namespace detail {

/// An operation on a box of an image's pixels.
struct OCLPP_API RegionOp : Operation {
    void check_handles() const override;
    Ref<MemoryHead> memory;
    Dims origin;
    Dims region;
};

} // namespace detail

/// The options of the commands that work on one box of an image. Both have as many dimensions as the image's
/// `extent()`, so an array's layers are the last; further ones are allowed if the origin's are 0 and the
/// region's 1. `enq` throws Error if the box is not inside the image.
template <class Derived, class Op>
class RegionCommand : public Command<Derived, Op> {
public:
    /// The box's first pixel; the image's first by default.
    Derived& origin(const Dims& pixel) & {
        this->op().origin = pixel;
        return this->self();
    }
    Derived origin(const Dims& pixel) && { return std::move(origin(pixel)); }

    /// The box's size; by default all from the origin to the image's far corner.
    Derived& region(const Dims& pixels) & {
        this->op().region = pixels;
        return this->self();
    }
    Derived region(const Dims& pixels) && { return std::move(region(pixels)); }

protected:
    using Command<Derived, Op>::Command;
};

} // namespace oclpp
