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

void print_report(const KernelReport& report, bool as_json, std::FILE* to) {
    const Timing& timing = report.timing;
    if (as_json) {
        Json work_size = Json::array();
        for (std::size_t axis = 0; axis < report.work_size.rank(); ++axis) {
            work_size.push_back(report.work_size[axis]);
        }
        print_json({{"kernel", report.kernel},
                    {"device", report.device},
                    {"work_size", work_size},
                    {"seconds", timing.fastest},
                    {"median_seconds", timing.median},
                    {"runs", timing.runs},
                    {"images", json_of(report.images)}},
                   to);
        return;
    }
    fmt::print(to, "{} ran on {} in {:.3f} ms{}\n", report.kernel, report.device, timing.fastest * 1e3,
               timing.runs == 1 ? ""
                                : fmt::format(" (the fastest of {} runs; the median is {:.3f} ms)",
                                              timing.runs, timing.median * 1e3));
    fmt::print(to, "  the work size is {}\n", to_string(report.work_size));
    print_types(report.images, to);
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
