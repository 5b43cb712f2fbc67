#pragma once

// What several subcommands set up from their options: the queue, the tuning and the timeline.

#include "options.hpp"

#include <oclpp/kernels/tuning.hpp>
#include <oclpp/runtime/queue.hpp>
#include <oclpp/runtime/trace.hpp>

#include <cstdio>
#include <optional>

namespace oclpp::cli {

/// Opens a queue on the device that --device names, with the checks of --check.
Queue open_queue(const Options& options, bool profiling = false);

/// Warns that the reported times are too long, if checked mode runs the queue's launches. The warning is the
/// last line of the text report on `report`. Without one, it is a note on standard error.
void warn_if_checked(const Queue& queue, std::FILE* report = nullptr);

/// What --tuning names. Throws UsageError.
kernels::Tuning tuning_of(const Options& options);

/// Records commands while it lives, if --trace asks for that.
class Timeline {
public:
    /// Throws at once if the file can't be written.
    explicit Timeline(const Options& options);
    /// Stops, and writes the file.
    void save();

private:
    std::string path_;
    std::optional<Trace> trace_;
};

} // namespace oclpp::cli
