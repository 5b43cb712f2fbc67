#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace oclpp::detail {

// The files of the program cache. Neither throws for a fault of the disk: that only costs a rebuild.

bool cache_enabled();
/// The bytes stored under `key`, or under another key with the same hash. They may be damaged.
std::optional<std::string> read_cache_entry(std::string_view key);
void write_cache_entry(std::string_view key, std::string_view bytes);

} // namespace oclpp::detail
