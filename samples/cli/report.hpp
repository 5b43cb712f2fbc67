#pragma once

// What `oclpp run` says at its end, as text or as JSON.

#include "session.hpp"

#include <cstdio>

namespace oclpp::cli {

struct KernelReport {
    std::string kernel;
    std::string device;
    Timing timing;
    /// The name and the format of each.
    std::vector<std::pair<std::string, std::string>> images;
};

void print_report(const KernelReport& report, bool as_json, std::FILE* to);

} // namespace oclpp::cli
