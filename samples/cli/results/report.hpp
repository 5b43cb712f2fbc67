#pragma once

// What `oclpp run` says at its end, as text or as JSON.

#include "measure/sample.hpp"
#include "results/expectation.hpp"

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

struct KernelRun {
    std::string kernel;
    Dims work_size;
    Timing timing;
};

struct FileReport {
    std::string device;
    std::vector<KernelRun> kernels = {};
    TypeNames images = {};
    std::vector<Comparison> comparisons = {};
};

struct SampleReport {
    std::string sample;
    std::string device;
    TypeNames inputs = {};
    measure::Outcome outcome = {};
    /// For a sample that gives one number.
    std::string result = {};
};

void print_report(const FileReport& report, bool as_json, std::FILE* to);
/// The text is for a right result only.
void print_report(const SampleReport& report, bool as_json, std::FILE* to);

} // namespace oclpp::cli
