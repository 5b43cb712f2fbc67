#pragma once

#include <set>
#include <string>
#include <string_view>

namespace oclpp::detail {

/// Tells the user something on standard error.
void note(std::string_view message);

/// Leaves a file that already has these bytes untouched, so that the build stops there. Throws Error.
void update_file(const std::string& path, std::string_view bytes);

/// A rule in the syntax of Make, which Ninja reads too.
std::string depfile_text(const std::string& output, const std::set<std::string>& inputs);

} // namespace oclpp::detail
