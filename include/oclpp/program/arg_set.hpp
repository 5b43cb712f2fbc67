#pragma once

#include <oclpp/program/arg.hpp>

namespace oclpp {
namespace detail {

template <class T, Access Mode>
inline constexpr ArgType bound_buffer_type{.kind = ArgKind::buffer,
                                           .element = element_type<T>(),
                                           .three_or_four = ArgTraits<Buffer<T>>::type.three_or_four,
                                           .access = Mode};

/// Throws Error if the buffer is empty, or its flags deny kernels this access.
OCLPP_API void check_binding(const Memory& buffer, Access access, Site site);

template <class T>
Arg make_bound_arg(const Buffer<T>& buffer, Access access) {
    Arg arg = make_arg(buffer);
    arg.type = std::array{&bound_buffer_type<T, Access::read_write>, &bound_buffer_type<T, Access::read_only>,
                          &bound_buffer_type<T, Access::write_only>}
                   .at(static_cast<std::size_t>(access));
    return arg;
}

} // namespace detail

/// An ordered, reusable set of arguments. In `args()` it stands for its bindings, as they are then.
class ArgSet : public detail::ArgGroup {
public:
    /// Adds a buffer, and what kernels may do with it. A launch throws ArgError if it is `read_only` and the
    /// parameter is not const. `write_only` promises that the kernel reads none of it.
    template <class T>
    ArgSet& bind(const Buffer<T>& buffer, Access access, Site site = Site::current()) & {
        detail::check_binding(buffer, access, site);
        append(detail::make_bound_arg(buffer, access));
        return *this;
    }
    template <class T>
    [[nodiscard]] ArgSet bind(const Buffer<T>& buffer, Access access, Site site = Site::current()) && {
        return std::move(bind(buffer, access, site));
    }

    /// Adds any other argument, or a buffer whose access is left to the kernel's signature.
    template <KernelArg T>
    ArgSet& bind(const T& argument) & {
        append(detail::untyped(argument));
        return *this;
    }
    template <KernelArg T>
    [[nodiscard]] ArgSet bind(const T& argument) && {
        return std::move(bind(argument));
    }

    [[nodiscard]] std::size_t len() const noexcept { return flattened().size(); }
    [[nodiscard]] std::size_t size() const noexcept { return len(); }
    void clear() noexcept { state_.reset(); }
};

} // namespace oclpp
