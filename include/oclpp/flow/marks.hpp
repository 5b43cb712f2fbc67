#pragma once

#include <oclpp/program/arg.hpp>

#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace oclpp {

/// Which ways host data travels.
enum class Travel : std::uint8_t { unmarked, input_only, output_only, in_out };

/// A pointer to a member, a reference or a view, with the way its data travels.
template <Travel Way, class Target>
struct Marked {
    Target target;
};

namespace detail {

/// What outlives the call, or may be copied without copying any data.
template <class T>
concept Markable = std::is_lvalue_reference_v<T> || std::is_member_object_pointer_v<T> ||
                   std::ranges::enable_borrowed_range<T>;

template <class T>
inline constexpr bool is_marked = false;
template <Travel Way, class Target>
inline constexpr bool is_marked<Marked<Way, Target>> = true;
/// It holds a reference, and so is no kernel argument.
template <Travel Way, class Target>
inline constexpr bool is_wrapper<Marked<Way, Target>> = true;

} // namespace detail

/// Goes to the device and is not fetched back.
template <detail::Markable T>
constexpr Marked<Travel::input_only, T> input_only(T&& target) {
    return {std::forward<T>(target)};
}

/// Starts as zeros on the device, and is fetched from there.
template <detail::Markable T>
constexpr Marked<Travel::output_only, T> output_only(T&& target) {
    return {std::forward<T>(target)};
}

/// Goes both ways. A scalar marked so reaches the kernel as a pointer.
template <detail::Markable T>
constexpr Marked<Travel::in_out, T> in_out(T&& target) {
    return {std::forward<T>(target)};
}

} // namespace oclpp
