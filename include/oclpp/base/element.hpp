#pragma once

#include <oclpp/base/vector_types.hpp>

#include <bit>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace oclpp {

/// What device memory can hold: any trivially copyable type but `bool`, whose size on the device is not
/// defined, and pointers, which mean nothing there.
template <class T>
concept Element = std::is_trivially_copyable_v<T> && std::same_as<T, std::remove_cv_t<T>> &&
                  !std::same_as<T, bool> && !std::is_pointer_v<T> && !std::is_member_pointer_v<T> &&
                  !std::is_null_pointer_v<T> && !std::is_array_v<T>;

/// OpenCL C's scalar types. `other` stands for a struct, or anything else that is known by size alone.
enum class Scalar : std::uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64, other };

/// A type as the device sees it.
struct OCLPP_API ElementType {
    Scalar scalar = Scalar::other;
    /// 1 for a scalar, else the number of components.
    std::uint8_t width = 1;
    /// In bytes; 0 if unknown.
    std::size_t size = 0;

    /// The built-in type with this OpenCL C name, if there is one.
    static std::optional<ElementType> named(std::string_view name);
    /// "float4", or "a struct of 12 bytes".
    [[nodiscard]] std::string name() const;
    [[nodiscard]] constexpr bool is_integer() const noexcept { return scalar <= Scalar::u64 && width == 1; }

    friend constexpr bool operator==(const ElementType&, const ElementType&) = default;
};

namespace detail {

/// OpenCL C's names, in the order of Scalar.
inline constexpr std::array<std::string_view, 11> scalar_names{
    "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"};

template <class T>
inline constexpr bool is_vec = false;
template <class T, std::size_t Width>
inline constexpr bool is_vec<Vec<T, Width>> = true;

/// `cl_float4` and its kin: unions around an array `s`, aligned to their size.
template <class T>
concept ClVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)> && sizeof(T::s) == sizeof(T) &&
                   std::is_arithmetic_v<std::remove_extent_t<decltype(T::s)>>;

/// `std::complex` of `float` or `double`. It is known by its shape, since <complex> is slow to compile.
template <class T>
concept ComplexNumber =
    std::floating_point<typename T::value_type> && sizeof(T) == 2 * sizeof(typename T::value_type) &&
    sizeof(T) <= 2 * sizeof(double) && requires(T number) { number.imag(number.real()); };

/// A `T` whose bytes are all zero.
template <class T>
T zeroed() {
    return std::bit_cast<T>(std::array<std::byte, sizeof(T)>{});
}

template <class T>
constexpr Scalar scalar_of() {
    if constexpr (std::is_enum_v<T>) {
        return scalar_of<std::underlying_type_t<T>>();
    } else if constexpr (std::same_as<T, char>) {
        return Scalar::i8;
    } else if constexpr (std::integral<T> && sizeof(T) <= 8) {
        return static_cast<Scalar>((2 * std::countr_zero(sizeof(T))) + (std::is_signed_v<T> ? 0 : 1));
    } else if constexpr (std::same_as<T, half>) {
        return Scalar::f16;
    } else if constexpr (std::same_as<T, float>) {
        return Scalar::f32;
    } else {
        return std::same_as<T, double> ? Scalar::f64 : Scalar::other;
    }
}

} // namespace detail

/// The device's view of the host type `T`. Enumerations count as their underlying type, and
/// `std::complex` as `float2` or `double2`.
template <Element T>
constexpr ElementType element_type() {
    if constexpr (detail::is_vec<T>) {
        return []<class Part, std::size_t Width>(const Vec<Part, Width>*) {
            return ElementType{detail::scalar_of<Part>(), Width, sizeof(T)};
        }(static_cast<const T*>(nullptr));
    } else if constexpr (detail::ClVector<T>) {
        using Parts = decltype(T::s);
        return {detail::scalar_of<std::remove_extent_t<Parts>>(), std::extent_v<Parts>, sizeof(T)};
    } else if constexpr (detail::ComplexNumber<T>) {
        return {detail::scalar_of<typename T::value_type>(), 2, sizeof(T)};
    } else {
        return {detail::scalar_of<T>(), 1, sizeof(T)};
    }
}

} // namespace oclpp
