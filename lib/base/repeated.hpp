#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace oclpp::detail {

/// `element`, `count` times over, which must be at least once.
inline std::vector<std::byte> repeated(std::span<const std::byte> element, std::size_t count) {
    std::vector<std::byte> bytes(element.size() * count);
    std::ranges::copy(element, bytes.begin());
    for (std::size_t done = element.size(); done < bytes.size(); done *= 2) {
        std::copy_n(bytes.begin(), std::min(done, bytes.size() - done), &bytes[done]);
    }
    return bytes;
}

} // namespace oclpp::detail
