#pragma once

// Conversions of 16-bit floats, which round to the nearest value, ties to even. They are Khronos', except
// beside Apple's headers, which lack them. Apple's compiler has the type itself.

#include <oclpp/base/config.hpp>

#include <bit>
#include <cstdint>

#if __has_include(<CL/cl_half.h>)
#include <CL/cl_half.h>
#endif

namespace oclpp::detail {

#if __has_include(<CL/cl_half.h>)
inline std::uint16_t half_bits(double value) noexcept {
    return cl_half_from_double(value, CL_HALF_RTE);
}
inline float half_value(std::uint16_t bits) noexcept {
    return cl_half_to_float(bits);
}
#else
inline std::uint16_t half_bits(double value) noexcept {
    return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}
inline float half_value(std::uint16_t bits) noexcept {
    return std::bit_cast<_Float16>(bits);
}
#endif

} // namespace oclpp::detail
