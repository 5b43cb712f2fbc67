#include "results/report.hpp"

#include "results/json.hpp"

#include <algorithm>

namespace oclpp::cli {
namespace {

Json json_of(const TypeNames& types) {
    Json object = Json::object();
    for (const auto& [name, type] : types) {
        object[name] = type;
    }
    return object;
}

void print_types(const TypeNames& types, std::FILE* to) {
    for (const auto& [name, type] : types) {
        fmt::print(to, "  {} is {}\n", name, type);
    }
}

Json json_of(const KernelRun& run) {
    Json work_size = Json::array();
    for (std::size_t axis = 0; axis < run.work_size.rank(); ++axis) {
        work_size.push_back(run.work_size[axis]);
    }
    return {{"kernel", run.kernel},
            {"work_size", work_size},
            {"seconds", run.timing.fastest},
            {"median_seconds", run.timing.median}};
}

Json json_of(const FileReport& report) {
    Json json = report.kernels.size() == 1 ? json_of(report.kernels.front()) : Json::object();
    double fastest = 0;
    double median = 0;
    for (const KernelRun& run : report.kernels) {
        json["kernels"].push_back(json_of(run));
        fastest += run.timing.fastest;
        median += run.timing.median;
    }
    json.update({{"seconds", fastest},
                 {"median_seconds", median},
                 {"runs", report.kernels.front().timing.runs},
                 {"device", report.device},
                 {"images", json_of(report.images)}});
    for (const Comparison& comparison : report.comparisons) {
        json["expected"][comparison.name] = {
            {"elements", comparison.elements},
            {"differing", comparison.differing},
            {"mismatch", comparison.differing == 0 ? Json() : Json(comparison.mismatch)}};
    }
    return json;
}

Json json_of(const SampleReport& report) {
    const measure::Outcome& outcome = report.outcome;
    Json json{
        {"sample", report.sample},
        {"device", report.device},
        {"n", outcome.n},
        {"size", outcome.size},
        {"inputs", json_of(report.inputs)},
        {"tuning", outcome.tuning == kernels::Tuning::automatic ? Json() : Json(to_string(outcome.tuning))},
        {"verified", outcome.verdict.mismatch.empty()},
        {"numbers", outcome.verdict.total},
        {"numbers_checked", outcome.verdict.checked},
        {"seconds", outcome.seconds},
        {"rate", outcome.rate},
        {"unit", outcome.unit},
        {"limit", outcome.limit},
        {"limit_name", outcome.limit_name},
        {"share_of_limit", outcome.share()}};
    for (const auto& [name, output] : outcome.outputs) {
        json["shapes"][name] = output.shape;
    }
    if (!outcome.verdict.mismatch.empty()) {
        json["mismatch"] = outcome.verdict.mismatch;
    }
    if (!report.result.empty()) {
        // JSON has no numbers for NaN and the infinities.
        json["result"] = Json::accept(report.result) ? Json::parse(report.result) : Json(report.result);
    }
    return json;
}

} // namespace

Timing::Timing(std::vector<double> seconds) : runs(seconds.size()), fastest(std::ranges::min(seconds)) {
    std::ranges::sort(seconds);
    median = (seconds[(runs - 1) / 2] + seconds[runs / 2]) / 2;
}

void print_report(const FileReport& report, bool as_json, std::FILE* to) {
    if (as_json) {
        print_json(json_of(report), to);
        return;
    }
    for (const auto& [kernel, work_size, timing] : report.kernels) {
        fmt::print(to, "{} ran on {} in {:.3f} ms{}\n", kernel, report.device, timing.fastest * 1e3,
                   timing.runs == 1 ? ""
                                    : fmt::format(" (the fastest of {} runs; the median is {:.3f} ms)",
                                                  timing.runs, timing.median * 1e3));
        fmt::print(to, "  the work size is {}\n", to_string(work_size));
    }
    print_types(report.images, to);
    for (const Comparison& comparison : report.comparisons) {
        if (comparison.differing == 0) {
            fmt::print(to, "  {} matches '{}'\n", comparison.name, comparison.expected);
        }
    }
}

void print_report(const SampleReport& report, bool as_json, std::FILE* to) {
    if (as_json) {
        print_json(json_of(report), to);
        return;
    }
    const measure::Outcome& outcome = report.outcome;
    const measure::Verdict& verdict = outcome.verdict;
    fmt::print(to, "{} of {} on {}: verified{}\n", report.sample, outcome.size, report.device,
               verdict.checked == verdict.total
                   ? ""
                   : fmt::format(" on {} of {} numbers", verdict.checked, verdict.total));
    // The yardstick is no limit for a kernel that mostly reads, or whose data fits in a cache.
    const std::string share = outcome.share() <= 1
                                  ? fmt::format("{:.1f}% of the limit", 100 * outcome.share())
                                  : fmt::format("{:.2f} times the yardstick", outcome.share());
    fmt::print(to, "  {:.3f} ms, {:.4g} {}, {} ({}, {:.4g} {})\n", outcome.seconds * 1e3, outcome.rate,
               outcome.unit, share, outcome.limit_name, outcome.limit, outcome.unit);
    print_types(report.inputs, to);
    if (!report.result.empty()) {
        fmt::print(to, "  the result is {}\n", report.result);
    }
}

} // namespace oclpp::cli
