#include "commands/setup.hpp"

#include "data/file.hpp"
#include "measure/sample.hpp"
#include "results/progress.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace oclpp::cli {

Queue open_queue(const Options& options, bool profiling) {
    Checks checks = Checks::none;
    try {
        checks = parse_checks(options.checks);
    } catch (const Error& error) {
        throw UsageError(std::string("--check: ") + error.what());
    }
    return Queue::builder()
        .context(Context::builder().device(Device::select(options.device, {})).checks(checks).build({}))
        .profiling(profiling)
        .build({});
}

void warn_if_checked(const Queue& queue, std::FILE* report) {
    if (!has_any(queue.context().checks(),
                 Checks::bounds | Checks::uninitialized | Checks::constness | Checks::nan)) {
        return;
    }
    const std::string warning = "checked mode is on, so the times include its checks";
    if (report != nullptr) {
        fmt::print(report, "  {}\n", warning);
    } else {
        note(warning);
    }
}

kernels::Tuning tuning_of(const Options& options) {
    try {
        return options.tuning.empty() ? kernels::Tuning::automatic : measure::tuning_named(options.tuning);
    } catch (const std::invalid_argument& error) {
        throw UsageError(error.what());
    }
}

Timeline::Timeline(const Options& options) : path_(options.trace) {
    if (!path_.empty()) {
        if (std::error_code ignored;
            data::FileName::parse(path_) || std::filesystem::equivalent(path_, options.target, ignored)) {
            throw UsageError("--trace: '" + path_ +
                             "' is the name of a source or a data file; give one that ends in .json");
        }
        data::OutputFile::check(path_);
        // Given the file, a Trace would empty it now, and a run that fails must leave it whole.
        trace_.emplace();
    }
}

void Timeline::save() {
    if (trace_) {
        trace_->stop({});
        data::OutputFile file(path_);
        file.write(trace_->json());
        file.commit();
    }
}

} // namespace oclpp::cli
