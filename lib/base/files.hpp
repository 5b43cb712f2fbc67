#pragma once

#include <oclpp/base/path.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace oclpp::detail {

OCLPP_API std::filesystem::path native(const Path& path);

/// A file's bytes. Throws Error, with the system's reason, if it can't be read or is above `limit` bytes.
OCLPP_API std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// A link, a pipe or a device.
bool is_special_file(const std::filesystem::path& path);

/// Writes beside `path` and renames, so that readers see the old file or the new one, whole. A special file
/// is written to instead, unless `owner_only`. Throws Error.
void replace_file(const std::filesystem::path& path, std::string_view bytes, bool owner_only = false);

} // namespace oclpp::detail
