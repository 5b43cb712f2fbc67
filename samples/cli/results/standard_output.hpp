#pragma once

#include <cstdio>

namespace oclpp::cli {

/// Where the command prints its results.
std::FILE* standard_output();

/// Keeps standard output for the results alone. From now on, what a kernel's `printf` or a driver prints goes
/// to standard error.
void reserve_standard_output();

} // namespace oclpp::cli
