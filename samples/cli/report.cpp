#include "report.hpp"

#include "json.hpp"

namespace oclpp::cli {

void print_report(const KernelReport& report, bool as_json, std::FILE* to) {
    const Timing& timing = report.timing;
    if (as_json) {
        Json images = Json::object();
        for (const auto& [name, format] : report.images) {
            images[name] = format;
        }
        print_json({{"kernel", report.kernel},
                    {"device", report.device},
                    {"seconds", timing.median},
                    {"fastest_seconds", timing.fastest},
                    {"runs", timing.runs},
                    {"images", images}},
                   to);
        return;
    }
    fmt::print(to, "{} ran on {} in {:.3f} ms{}\n", report.kernel, report.device, timing.median * 1e3,
               timing.runs == 1 ? ""
                                : fmt::format(" (the median of {} runs; the fastest took {:.3f} ms)",
                                              timing.runs, timing.fastest * 1e3));
    for (const auto& [name, format] : report.images) {
        fmt::print(to, "  {} is {}\n", name, format);
    }
}

} // namespace oclpp::cli
