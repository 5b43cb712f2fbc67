#include "session.hpp"

#include "data/output.hpp"
#include "numbers.hpp"

#include <algorithm>

namespace oclpp::cli {

Queue open_queue(const Options& options, bool profiling) {
    return Queue::builder()
        .context(Context::builder().device(Device::select(options.device, {})).build({}))
        .profiling(profiling)
        .build({});
}

Timeline::Timeline(const Options& options) : path_(options.trace) {
    if (!path_.empty()) {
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

std::optional<std::size_t> repeat_count(const Options& options) {
    if (options.repeat.empty()) {
        return std::nullopt;
    }
    const std::size_t count = parse_count(options.repeat, "--repeat");
    if (count == 0) {
        throw UsageError("--repeat: it takes at least one run");
    }
    return count;
}

Timing::Timing(std::vector<double> seconds) : runs(seconds.size()), fastest(std::ranges::min(seconds)) {
    std::ranges::sort(seconds);
    median = (seconds[(runs - 1) / 2] + seconds[runs / 2]) / 2;
}

} // namespace oclpp::cli
