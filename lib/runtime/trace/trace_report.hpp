#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace oclpp::detail {

/// A finished command in a trace.
struct Span {
    std::string name;
    std::string label;
    std::size_t queue = 0;
    std::string device;
    std::size_t bytes = 0;
    /// From the start of the trace.
    std::chrono::nanoseconds start{};
    std::chrono::nanoseconds duration{};
    bool device_timed = false;
    bool failed = false;
};

std::string trace_json(const std::vector<Span>& spans);
std::string trace_summary(const std::vector<Span>& spans);

} // namespace oclpp::detail
