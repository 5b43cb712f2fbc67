#pragma once

// The .cl file that the command line names, with its -I, -D and --option.

#include "options.hpp"

#include <oclpp/program/kernel.hpp>
#include <oclpp/runtime/queue.hpp>

namespace oclpp::cli {

ProgramBuilder file_builder(const Options& options);
/// Builds the file, and prints the compiler's warnings.
Program build_file(const Options& options, const Context& context);

/// The kernels that the command line names, or else the only one. Throws UsageError.
std::vector<Kernel> chosen_kernels(const Options& options, const Queue& queue);

/// Asks the compiler for the value of one of its constants. Throws UsageError, naming `what`, if there is
/// none of that name.
std::int64_t constant_of_file(const Options& options, const Queue& queue, std::string_view name,
                              std::string_view what);

} // namespace oclpp::cli
