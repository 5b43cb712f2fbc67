#pragma once

#include <oclpp/program/image_args.hpp>
#include <oclpp/program/svm_args.hpp>

namespace oclpp {
namespace detail {

template <class T, Access Mode>
inline constexpr ArgType bound_type{.kind = ArgTraits<T>::type.kind,
                                    .element = ArgTraits<T>::type.element,
                                    .three_or_four = ArgTraits<T>::type.three_or_four,
                                    .access = Mode};

/// Throws Error if the handle is empty, or its flags deny kernels this access.
OCLPP_API void check_binding(const Memory& memory, Access access, Site site);

template <class T>
Arg make_bound_arg(const T& memory, Access access) {
    Arg arg = make_arg(memory);
    arg.type = std::array{&bound_type<T, Access::read_write>, &bound_type<T, Access::read_only>,
                          &bound_type<T, Access::write_only>}
                   .at(static_cast<std::size_t>(access));
    return arg;
}

} // namespace detail

/// An ordered, reusable set of arguments. In `args()` it stands for its bindings, as they are then.
class ArgSet : public detail::ArgGroup {
public:
    /// Adds a buffer, an image or an SvmBuffer, and what kernels may do with it. A launch throws ArgError if
    /// it is `read_only` and the parameter is not const. `write_only` promises that the kernel reads none of
    /// it.
    template <std::derived_from<Memory> T>
    ArgSet& bind(const T& memory, Access access, Site site = Site::current()) & {
        detail::check_binding(memory, access, site);
        append(detail::make_bound_arg(memory, access));
        return *this;
    }
    template <std::derived_from<Memory> T>
    [[nodiscard]] ArgSet bind(const T& memory, Access access, Site site = Site::current()) && {
        return std::move(bind(memory, access, site));
    }

    /// Adds any other argument, or memory whose access is left to the kernel's signature.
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
