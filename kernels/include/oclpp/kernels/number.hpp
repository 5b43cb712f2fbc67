#pragma once

#include <concepts>
#include <cstdint>

namespace oclpp::kernels {

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

/// The element types that the generic kernels are built for.
template <class T>
concept Number = OneOf<T, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                       std::int64_t, std::uint64_t, float, double>;

} // namespace oclpp::kernels
