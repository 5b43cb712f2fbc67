#pragma once

// The subcommands.

#include "options.hpp"

namespace oclpp::cli {

void info(const Options& options);
void list(const Options& options);
void run_sample(const Options& options);
void run_file(const Options& options);
void tune(const Options& options);
void check(const Options& options);
void bench(const Options& options);
void cache(const Options& options);

bool is_sample(std::string_view name);

} // namespace oclpp::cli
