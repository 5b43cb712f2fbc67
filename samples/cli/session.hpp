#pragma once

#include "options.hpp"

#include <oclpp/runtime/queue.hpp>
#include <oclpp/runtime/trace.hpp>

#include <optional>

namespace oclpp::cli {

/// On the device that --device names.
Queue open_queue(const Options& options, bool profiling = false);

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

/// The number that --repeat gives, if it does.
std::optional<std::size_t> repeat_count(const Options& options);

/// The seconds that some runs took.
struct Timing {
    explicit Timing(std::vector<double> seconds);

    std::size_t runs;
    double median;
    double fastest;
};

} // namespace oclpp::cli
