#pragma once

#include <cstddef>

namespace oclpp::detail {

/// `memcpy` for data that this core will not read again. Where the processor can, it writes past the cache,
/// which saves reading the destination first.
void stream_copy(std::byte* to, const std::byte* from, std::size_t bytes) noexcept;

} // namespace oclpp::detail
