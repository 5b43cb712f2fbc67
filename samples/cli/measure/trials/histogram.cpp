#include "measure/trial.hpp"

#include <oclpp/kernels/histogram.hpp>

namespace oclpp::measure {
namespace {

using kernels::Histogram;
using kernels::Tuning;

Verdict verify_histogram(const Data& counts, const Data& bytes) {
    std::vector<std::uint64_t> expected(Histogram::bins);
    for (const uchar byte : view<uchar>(bytes)) {
        ++expected[byte];
    }
    const auto got = view<std::uint64_t>(counts);
    Judge judge(Histogram::bins);
    for (std::size_t bin = 0; bin < Histogram::bins; ++bin) {
        judge.same("counts", bin, got[bin], expected[bin]);
    }
    return judge.verdict();
}

Trial prepare_histogram(Task& task) {
    const bool constant = task.choice("generate", {"uniform", "constant"}) == 1;
    const Data bytes = task.input("bytes", {task.size(1 << 26, 1 << 30)}, [&](Random& random) {
        return static_cast<uchar>(constant ? 42 : random.word());
    });
    const Data counts = task.allocate(Scalar::u64, {Histogram::bins});

    return {.n = len_of(bytes),
            .size = text(len_of(bytes), " bytes"),
            .work = static_cast<double>(len_of(bytes)),
            .outputs = {{"counts", counts}},
            .build = [=, queue = task.queue()](Tuning tuning) -> Job {
                return [=, histogram = Histogram(queue, tuning, {})] {
                    histogram(counts.bytes.as<std::uint64_t>(), bytes.bytes.as<uchar>()).enq({});
                };
            },
            .reset = spoil(counts),
            .verify = [=] { return verify_histogram(counts, bytes); }};
}

} // namespace

Sample histogram_sample() {
    return {.name = "histogram",
            .description = "how often each byte occurs",
            .n_meaning = "bytes",
            .inputs = {{"bytes", "whole numbers from 0 to 255", {Scalar::u8}}},
            .settings = {{"generate", "uniform or constant", "uniform"}},
            .outputs = {"counts"},
            .tunings = {Tuning::cpu, Tuning::gpu},
            .prepare = prepare_histogram,
            .variants = {"uniform", "constant"}};
}

} // namespace oclpp::measure
