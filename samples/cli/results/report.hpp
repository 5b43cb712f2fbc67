#pragma once

// What `oclpp run` says at its end, as text or as JSON.

#include "measure/sample.hpp"

#include <cstdio>

namespace oclpp::cli {

/// The name of each of some arrays, and its type or format.
using TypeNames = std::vector<std::pair<std::string, std::string>>;

/// The seconds that some runs took.
struct Timing {
    explicit Timing(std::vector<double> seconds);

    std::size_t runs;
    double median;
    double fastest;
};

struct KernelReport {
    std::string kernel;
    std::string device;
    Dims work_size;
    Timing timing;
    TypeNames images;
};

struct SampleReport {
    std::string sample;
    std::string device;
    TypeNames inputs = {};
    measure::Outcome outcome = {};
    /// For a sample that gives one number.
    std::string result = {};
};

void print_report(const KernelReport& report, bool as_json, std::FILE* to);
/// The text is for a right result only.
void print_report(const SampleReport& report, bool as_json, std::FILE* to);

} // namespace oclpp::cli
