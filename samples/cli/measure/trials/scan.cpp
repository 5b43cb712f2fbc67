#include "measure/trial.hpp"

#include <oclpp/kernels/scan.hpp>

namespace oclpp::measure {
namespace {

using kernels::Tuning;

template <class T>
Verdict verify_scan(const Data& y, const Data& x, bool exclusive) {
    const auto got = view<T>(y);
    const auto terms = view<T>(x);
    Judge judge(got.len());
    std::conditional_t<std::integral<T>, std::uint64_t, ExactSum> sum{};
    for (std::size_t i = 0; i < got.len(); ++i) {
        const auto before = sum;
        if constexpr (std::integral<T>) {
            sum += static_cast<std::uint64_t>(terms[i]);
            judge.same("y", i, got[i], static_cast<T>(exclusive ? before : sum));
        } else {
            sum.add(terms[i]);
            const std::size_t longest_chain = std::min(i, 4096 + (i / 4096));
            judge.close("y", i, got[i], exclusive ? before : sum, longest_chain);
        }
    }
    return judge.verdict();
}

Trial prepare_scan(Task& task) {
    const bool exclusive = task.choice("kind", {"inclusive", "exclusive"}) == 1;
    const Data x = task.input("x", {task.size(1 << 24, 1 << 28)}, &Random::word);
    const Data y = task.alike(x);

    return Numbers::with(x.scalar, [&]<class T>(T) -> Trial {
        return {.n = len_of(x),
                .size = text(len_of(x), " elements"),
                .work = 2 * static_cast<double>(x.bytes.len()),
                .outputs = {{"y", y}},
                .build = [=, queue = task.queue()](Tuning tuning) -> Job {
                    return [exclusive, to = y.bytes.as<T>(), from = x.bytes.as<T>(),
                            scan = kernels::Scan<T>(queue, tuning, {})] {
                        (exclusive ? scan.exclusive(to, from) : scan.inclusive(to, from)).enq({});
                    };
                },
                .of_peer = peer_call(task.queue(),
                                     exclusive ? &KernelPeer::exclusive_scan : &KernelPeer::inclusive_scan,
                                     y.bytes.handle(), x.bytes.handle()),
                .reset = spoil(y),
                .verify = [=] { return verify_scan<T>(y, x, exclusive); }};
    });
}

} // namespace

Sample scan_sample() {
    return {.name = "scan",
            .description = "running sums; integers wrap",
            .n_meaning = "elements",
            .inputs = {{"x", "numbers", Numbers::scalars()}},
            .settings = {{"kind", "inclusive or exclusive", "inclusive"}},
            .outputs = {"y"},
            .tunings = {Tuning::cpu, Tuning::gpu, Tuning::nvidia},
            .prepare = prepare_scan,
            .variants = {"inclusive", "exclusive"}};
}

} // namespace oclpp::measure
