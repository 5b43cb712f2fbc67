#include "measure/trial.hpp"

#include <oclpp/kernels/saxpy.hpp>

namespace oclpp::measure {
namespace {

using kernels::Tuning;

Verdict verify_saxpy(const Data& result, const Data& x, const Data& y, float a) {
    const auto got = view<float>(result);
    const auto xs = view<float>(x);
    const auto ys = view<float>(y);
    Judge judge(got.len());
    for (std::size_t i = 0; i < got.len(); ++i) {
        ExactSum sum;
        sum.add(double{a} * xs[i]);
        sum.add(ys[i]);
        judge.close("y", i, got[i], sum, 2);
    }
    return judge.verdict();
}

Trial prepare_saxpy(Task& task) {
    const float a = task.number("a");
    // More than a cache holds, so that the rate is that of the memory.
    const Shape shape{task.size(1 << 26, 1 << 28)};
    const Data x = task.input("x", shape, &Random::fraction);
    const Data y = task.input("y", shape, &Random::fraction);
    const std::size_t n = len_of(x);
    if (len_of(y) != n) {
        task.refuse("needs inputs of one length, but x has ", n, " numbers and y has ", len_of(y));
    }
    const Data result = task.alike(y);

    return {.n = n,
            .size = text(n, " elements"),
            .work = 3 * static_cast<double>(x.bytes.len()),
            .outputs = {{"y", result}},
            .build = [=, queue = task.queue()](Tuning tuning) -> Job {
                return [=, saxpy = kernels::Saxpy(queue, tuning, {})] {
                    saxpy(result.bytes.as<float>(), x.bytes.as<float>(), a).enq({});
                };
            },
            .of_peer =
                peer_call(task.queue(), &KernelPeer::saxpy, result.bytes.handle(), x.bytes.handle(), a),
            .reset = [=] { y.bytes.copy(result.bytes).enq(); },
            .verify = [=] { return verify_saxpy(result, x, y, a); }};
}

} // namespace

Sample saxpy_sample() {
    return {.name = "saxpy",
            .description = "y = a * x + y over floats",
            .n_meaning = "elements",
            .inputs = {{"x", "numbers", {Scalar::f32}}, {"y", "as many numbers as x", {Scalar::f32}}},
            .settings = {{"a", "the factor", "2.5"}},
            .outputs = {"y"},
            .tunings = {Tuning::cpu, Tuning::gpu},
            .prepare = prepare_saxpy};
}

} // namespace oclpp::measure
