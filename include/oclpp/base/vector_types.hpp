#pragma once

#include <oclpp/base/half.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <type_traits>

namespace oclpp {

/// An OpenCL vector, with the device's size and alignment. It is an aggregate (`float4{1, 2, 3, 4}`) and is
/// indexed with `[]`. Widths up to 4 name their components `x`, `y`, `z` and `w`; wider ones have `s`.
template <class T, std::size_t Width>
struct alignas(sizeof(T) * Width) Vec {
    static_assert(Width == 8 || Width == 16, "OpenCL vectors have 2, 3, 4, 8 or 16 components");
    T s[Width]; // NOLINT(modernize-avoid-c-arrays): a std::array would draw -Wmissing-braces for users

    constexpr T& operator[](std::size_t i) { return s[i]; }
    constexpr const T& operator[](std::size_t i) const { return s[i]; }
    friend bool operator==(const Vec&, const Vec&) = default;
};

template <class T>
struct alignas(sizeof(T) * 2) Vec<T, 2> {
    T x, y;

    constexpr T& operator[](std::size_t i) { return *std::array{&x, &y}[i]; }
    constexpr const T& operator[](std::size_t i) const { return *std::array{&x, &y}[i]; }
    friend bool operator==(const Vec&, const Vec&) = default;
};

/// As large as a 4-vector, but a type of its own.
template <class T>
struct alignas(sizeof(T) * 4) Vec<T, 3> {
    T x, y, z;

    constexpr T& operator[](std::size_t i) { return *std::array{&x, &y, &z}[i]; }
    constexpr const T& operator[](std::size_t i) const { return *std::array{&x, &y, &z}[i]; }
    friend bool operator==(const Vec&, const Vec&) = default;
};

template <class T>
struct alignas(sizeof(T) * 4) Vec<T, 4> {
    T x, y, z, w;

    constexpr T& operator[](std::size_t i) { return *std::array{&x, &y, &z, &w}[i]; }
    constexpr const T& operator[](std::size_t i) const { return *std::array{&x, &y, &z, &w}[i]; }
    friend bool operator==(const Vec&, const Vec&) = default;
};

/// Prints "(1, 2, 3, 4)".
template <class Traits, class T, std::size_t Width>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const Vec<T, Width>& vec) {
    using Printed = std::conditional_t<sizeof(T) == 1, int, T>;
    for (std::size_t i = 0; i < Width; ++i) {
        out << (i == 0 ? "(" : ", ") << static_cast<Printed>(vec[i]);
    }
    return out << ')';
}

using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

#define OCLPP_VECTOR_TYPES(name, T)                                                                          \
    using name##2 = Vec<T, 2>;                                                                               \
    using name##3 = Vec<T, 3>;                                                                               \
    using name##4 = Vec<T, 4>;                                                                               \
    using name##8 = Vec<T, 8>;                                                                               \
    using name##16 = Vec<T, 16>
OCLPP_VECTOR_TYPES(char, std::int8_t);
OCLPP_VECTOR_TYPES(uchar, std::uint8_t);
OCLPP_VECTOR_TYPES(short, std::int16_t);
OCLPP_VECTOR_TYPES(ushort, std::uint16_t);
OCLPP_VECTOR_TYPES(int, std::int32_t);
OCLPP_VECTOR_TYPES(uint, std::uint32_t);
OCLPP_VECTOR_TYPES(long, std::int64_t);
OCLPP_VECTOR_TYPES(ulong, std::uint64_t);
OCLPP_VECTOR_TYPES(half, half);
OCLPP_VECTOR_TYPES(float, float);
OCLPP_VECTOR_TYPES(double, double);
#undef OCLPP_VECTOR_TYPES

} // namespace oclpp
