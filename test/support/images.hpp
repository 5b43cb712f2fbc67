#pragma once

#include "support/support.hpp"

#include <ostream>

namespace oclpp {

template <Pixel P>
std::ostream& operator<<(std::ostream& out, const P& pixel) {
    for (const std::byte byte : detail::bytes_of(pixel)) {
        out << static_cast<int>(byte) << ' ';
    }
    return out;
}

} // namespace oclpp

namespace oclpp::test {

using Bytes = std::vector<std::uint8_t>;

/// Bytes with no period that a row could share, and none that is zero.
inline Bytes pattern(std::size_t count, unsigned seed = 0) {
    Bytes bytes(count);
    for (std::size_t i = 0; i < count; ++i) {
        bytes[i] = static_cast<std::uint8_t>(1 + (((i * 7) + (i / 251) + (std::size_t{seed} * 13)) % 251));
    }
    return bytes;
}

/// Calls `visit` with the position of each pixel of a box, in memory order.
template <class Visit>
void for_each_pixel(const Dims& region, Visit visit) {
    const auto size = region.padded(1);
    for (std::size_t z = 0; z < size[2]; ++z) {
        for (std::size_t y = 0; y < size[1]; ++y) {
            for (std::size_t x = 0; x < size[0]; ++x) {
                visit(x, y, z);
            }
        }
    }
}

} // namespace oclpp::test
