#pragma once

#include <string>
#include <vector>

namespace oclpp::detail {

/// Raw compiler options, with the include folders taken out: no quoting of those works on every driver.
struct Options {
    std::string for_driver;
    std::vector<std::string> include_dirs;
    /// They make the driver read files of its own accord.
    bool read_files = false;
};

Options parse_options(const std::vector<std::string>& raw);

} // namespace oclpp::detail
