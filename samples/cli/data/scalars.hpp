#pragma once

// From a scalar type that is known at run time to the C++ type.

#include <oclpp/base/element.hpp>

#include <cstddef>
#include <cstring>

namespace oclpp::data {

/// Calls `visit` with a zero of that type. `other` counts as bytes.
template <class Visit>
decltype(auto) with_scalar(Scalar scalar, Visit visit) {
    switch (scalar) {
    case Scalar::i8: return visit(std::int8_t{});
    case Scalar::i16: return visit(std::int16_t{});
    case Scalar::u16: return visit(std::uint16_t{});
    case Scalar::i32: return visit(std::int32_t{});
    case Scalar::u32: return visit(std::uint32_t{});
    case Scalar::i64: return visit(std::int64_t{});
    case Scalar::u64: return visit(std::uint64_t{});
    case Scalar::f16: return visit(half{});
    case Scalar::f32: return visit(float{});
    case Scalar::f64: return visit(double{});
    default: return visit(std::uint8_t{});
    }
}

/// What a `T` is computed with and printed as.
template <class T>
using Plain = std::conditional_t<std::same_as<T, half>, float, T>;

inline std::size_t size_of(Scalar scalar) {
    return with_scalar(scalar, [](auto zero) { return sizeof zero; });
}

inline bool is_float(Scalar scalar) {
    return scalar == Scalar::f16 || scalar == Scalar::f32 || scalar == Scalar::f64;
}

inline bool is_signed(Scalar scalar) {
    return with_scalar(scalar, []<class T>(T) { return std::is_signed_v<Plain<T>>; });
}

inline ElementType type_of(Scalar scalar) {
    return {scalar, 1, size_of(scalar)};
}

/// The type's name in OpenCL C.
inline std::string name_of(Scalar scalar) {
    return type_of(scalar).name();
}

/// The `T` at `index` of bytes that need not be aligned.
template <class T>
T load(const std::byte* bytes, std::size_t index = 0) {
    T value;
    std::memcpy(&value, bytes + (index * sizeof(T)), sizeof(T));
    return value;
}

template <class T>
void store(T value, std::byte* bytes, std::size_t index = 0) {
    std::memcpy(bytes + (index * sizeof(T)), &value, sizeof(T));
}

} // namespace oclpp::data
