#include "measure/trial.hpp"

#include <oclpp/kernels/reduce.hpp>

namespace oclpp::measure {
namespace {

using kernels::Reduction;
using kernels::Tuning;

/// `exact` says that no order of adding the numbers rounds.
template <class T, class Result>
void judge_sum(Judge& judge, const MemMap<const T>& x, Result got, bool exact) {
    if constexpr (std::integral<T>) {
        std::uint64_t sum = 0;
        for (const T value : x) {
            sum += static_cast<std::uint64_t>(value);
        }
        judge.same("result", 0, got, static_cast<Result>(sum));
    } else {
        ExactSum sum;
        for (const T value : x) {
            sum.add(value);
        }
        const std::size_t longest_chain = std::min(x.len(), 4096 + (x.len() / 16384));
        judge.close("result", 0, got, sum, exact ? 0 : longest_chain);
    }
}

template <class T>
void judge_extreme(Judge& judge, const MemMap<const T>& x, T got, bool least) {
    using Limits = std::numeric_limits<T>;
    const T top = Limits::has_infinity ? Limits::infinity() : (Limits::max)();
    const T bottom = Limits::has_infinity ? static_cast<T>(-top) : Limits::lowest();
    T expected = least ? top : bottom;
    for (const T value : x) {
        if (std::isnan(value)) {
            judge.note(std::isnan(got), "result", 0, got, value);
            return;
        }
        if (value == expected ? std::signbit(value) == least : (value < expected) == least) {
            expected = value;
        }
    }
    judge.same("result", 0, got, expected);
}

template <class T, Reduction Kind>
Trial trial_for_reduce(Task& task, const Data& x) {
    using Reduce = kernels::Reduce<T, Kind>;
    using Result = typename Reduce::Result;
    const Data result = task.allocate(element_type<Result>().scalar, {1});
    return {.outputs = {{"result", result}},
            .build = [=, queue = task.queue()](Tuning tuning) -> Job {
                return [=, reduce = Reduce(queue, tuning, {})] {
                    reduce(result.bytes.as<Result>(), x.bytes.as<T>()).enq({});
                };
            },
            .verify =
                [=, exact = task.generates()] {
                    Judge judge(1);
                    if constexpr (Kind == Reduction::sum) {
                        judge_sum(judge, view<T>(x), view<Result>(result)[0], exact);
                    } else {
                        judge_extreme(judge, view<T>(x), view<T>(result)[0], Kind == Reduction::minimum);
                    }
                    return judge.verdict();
                }};
}

Trial prepare_reduce(Task& task) {
    const std::size_t op = task.choice("op", {"sum", "min", "max"});
    const Data x = task.input("x", {task.size(1 << 24, 1 << 28)}, &Random::term);
    const std::size_t n = len_of(x);
    if (task.generates() && n >= 3) {
        // Extremes that occur once are missed if a part of the data is.
        x.bytes.as<float>().fill(-100).offset(n / 3).len(1).enq();
        x.bytes.as<float>().fill(100).offset(n - 1).len(1).enq();
    }

    Trial trial = Numbers::with(x.scalar, [&]<class T>(T) {
        return std::array{trial_for_reduce<T, Reduction::sum>, trial_for_reduce<T, Reduction::minimum>,
                          trial_for_reduce<T, Reduction::maximum>}
            .at(op)(task, x);
    });
    const Data result = trial.outputs.at("result");
    trial.n = n;
    trial.size = text(n, " elements");
    trial.work = static_cast<double>(x.bytes.len());
    trial.of_peer = peer_call(task.queue(),
                              std::array{&KernelPeer::sum, &KernelPeer::minimum, &KernelPeer::maximum}.at(op),
                              result.bytes.handle(), x.bytes.handle());
    trial.reset = spoil(result);
    return trial;
}

} // namespace

Sample reduce_sample() {
    return {.name = "reduce",
            .description = "the sum, the least or the greatest of numbers",
            .n_meaning = "elements",
            .inputs = {{"x", "numbers", Numbers::scalars()}},
            .settings = {{"op", "sum, min or max", "sum"}},
            .outputs = {"result"},
            .tunings = {Tuning::cpu, Tuning::gpu},
            .prepare = prepare_reduce,
            .variants = {"sum", "min", "max"}};
}

} // namespace oclpp::measure
