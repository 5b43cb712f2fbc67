#pragma once

#include <oclpp/tuner.hpp>

namespace oclpp::cli {

/// Prints the trials, the fastest first, and the winner with the command line that runs it.
void print_tuning(const Tuned& tuned, const std::string& command_line, bool as_json);

} // namespace oclpp::cli
