#include "runtime/trace/trace_report.hpp"

#include "base/text.hpp"

#include <oclpp/base/encoding.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

namespace oclpp::detail {
namespace {

using std::chrono::nanoseconds;

std::string fixed(double value) {
    std::array<char, 64> digits{};
    return {
        digits.data(),
        std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, 3).ptr};
}

std::string in_units(nanoseconds time, double unit) {
    return fixed(static_cast<double>(time.count()) / unit);
}

std::string gigabytes_per_second(std::size_t bytes, nanoseconds time) {
    return fixed(static_cast<double>(bytes) / static_cast<double>(time.count()));
}

std::string json_string(std::string_view text) {
    std::string out = "\"";
    for (const char c : repaired_utf8(text)) {
        const auto code = static_cast<unsigned char>(c);
        if (code < 0x20) {
            out += cat("\\u00", code < 0x10 ? "0" : "", hexadecimal(code));
        } else {
            out += cat(c == '"' || c == '\\' ? "\\" : "", c);
        }
    }
    return out + '"';
}

const std::string& title(const Span& span) {
    return span.label.empty() ? span.name : span.label;
}

std::string json_event(const Span& span, std::size_t track) {
    std::string args = cat(R"("command":)", json_string(span.name), R"(,"clock":)",
                           span.device_timed ? R"("device")" : R"("host")");
    if (span.bytes != 0) {
        args += cat(R"(,"bytes":)", span.bytes);
    }
    if (span.bytes != 0 && span.duration.count() > 0 && !span.failed) {
        args += cat(R"(,"GB/s":)", gigabytes_per_second(span.bytes, span.duration));
    }
    return cat(R"({"ph":"X","cat":"oclpp","pid":1,"tid":)", track, R"(,"name":)", json_string(title(span)),
               R"(,"ts":)", in_units(span.start, 1e3), R"(,"dur":)", in_units(span.duration, 1e3),
               R"(,"args":{)", args, span.failed ? R"(,"failed":true)" : "", "}}");
}

std::string right_aligned(const std::string& text, std::size_t width) {
    return std::string(width - std::min(width - 1, text.size()), ' ') + text;
}

} // namespace

std::string trace_json(const std::vector<Span>& spans) {
    struct Row {
        std::size_t track;
        nanoseconds free_from;
    };
    // Viewers drop slices that overlap on a track, so an out-of-order queue gets further rows as needed.
    std::map<std::size_t, std::vector<Row>> rows;
    std::size_t tracks = 0;
    std::vector<std::string> events{R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"oclpp"}})"};
    for (const Span& span : spans) {
        std::vector<Row>& own = rows[span.queue];
        auto row = std::ranges::find_if(
            own, [&](const Row& candidate) { return candidate.free_from <= span.start; });
        if (row == own.end()) {
            const std::string name =
                cat("queue ", span.queue, ": ", span.device, own.empty() ? "" : " (overlapping)");
            row = own.insert(row, {++tracks, {}});
            events.push_back(cat(R"({"ph":"M","pid":1,"tid":)", tracks,
                                 R"(,"name":"thread_name","args":{"name":)", json_string(name), "}}"));
        }
        row->free_from = span.start + span.duration;
        events.push_back(json_event(span, row->track));
    }
    return cat(R"({"displayTimeUnit":"ns","traceEvents":[)", '\n', join(events, ",\n"), "\n]}\n");
}

std::string trace_summary(const std::vector<Span>& spans) {
    struct Total {
        std::size_t count = 0;
        std::size_t bytes = 0;
        nanoseconds time{};
    };
    std::map<std::string, Total> totals;
    for (const Span& span : spans) {
        Total& total = totals[title(span) + (span.failed ? " (failed)" : "")];
        ++total.count;
        total.bytes += span.failed ? 0 : span.bytes;
        total.time += span.duration;
    }
    std::vector<std::pair<std::string, Total>> rows(totals.begin(), totals.end());
    std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.second.time; });
    std::string table = "   count    total ms     mean us        GB/s  command\n";
    for (const auto& [name, total] : rows) {
        const bool has_rate = total.bytes != 0 && total.time.count() > 0;
        table += cat(right_aligned(cat(total.count), 8), right_aligned(in_units(total.time, 1e6), 12),
                     right_aligned(in_units(total.time, 1e3 * static_cast<double>(total.count)), 12),
                     right_aligned(has_rate ? gigabytes_per_second(total.bytes, total.time) : "-", 12), "  ",
                     name, '\n');
    }
    return table;
}

} // namespace oclpp::detail
