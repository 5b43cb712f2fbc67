#pragma once

#include <string>
#include <vector>

namespace oclpp::detail {

/// Raw compiler options, with the include folders and files taken out: no quoting of those works on every
/// driver.
struct Options {
    std::string for_driver;
    std::vector<std::string> include_dirs;
    /// Of `-include`.
    std::vector<std::string> first_includes;
    /// They make the driver read files of its own accord.
    bool read_files = false;
};

Options parse_options(const std::vector<std::string>& raw);

/// The -D and -U among the driver's options, as lines of source.
std::string directives_of_options(const std::string& options);

/// Whether a source that is built with these options, or else SPIR-V, may run in work-groups of unequal size.
bool allows_non_uniform_groups(std::string_view options, bool is_spirv);

} // namespace oclpp::detail
