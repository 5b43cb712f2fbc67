#pragma once

#include <oclpp/base/config.hpp>

#include <cstdint>
#include <iosfwd>

namespace oclpp {

/// Storage for a 16-bit float. It converts to and from `float` and has no arithmetic of its own.
struct OCLPP_API half {
    half() = default;
    /// Rounds to the nearest value, ties to even.
    explicit half(float value) noexcept;
    explicit operator float() const noexcept;

    friend bool operator==(half a, half b) noexcept { return static_cast<float>(a) == static_cast<float>(b); }

    std::uint16_t bits;
};

OCLPP_API std::ostream& operator<<(std::ostream& out, half value);

} // namespace oclpp
