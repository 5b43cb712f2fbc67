#include "measure/trial.hpp"

#include <oclpp/kernels/transpose.hpp>

namespace oclpp::measure {
namespace {

using kernels::Tuning;

template <class T>
Verdict verify_transpose(const Data& y, const Data& x) {
    const auto got = view<T>(y);
    const auto old = view<T>(x);
    const std::size_t rows = x.shape[0];
    Judge judge(got.len());
    for (std::size_t i = 0; i < got.len(); ++i) {
        judge.same("y", i, got[i], old[(i % rows * x.shape[1]) + (i / rows)]);
    }
    return judge.verdict();
}

Trial prepare_transpose(Task& task) {
    const std::size_t side = task.size(4096, 16384, 2);
    const Data x = task.input("x", {side, side}, &Random::fraction);
    if (x.shape.size() != 2) {
        task.refuse("needs a matrix, with two axes, but x is ", shape_text(x.shape));
    }
    const Data y = task.allocate(x.scalar, {x.shape[1], x.shape[0]});

    return Numbers::with(x.scalar, [&]<class T>(T) -> Trial {
        return {.n = x.shape[0],
                .size = shape_text(x.shape),
                .work = 2 * static_cast<double>(x.bytes.len()),
                .outputs = {{"y", y}},
                .build = [=, queue = task.queue()](Tuning tuning) -> Job {
                    return [=, transpose = kernels::Transpose<T>(queue, tuning, {})] {
                        transpose(y.bytes.as<T>(), x.bytes.as<T>(), x.shape[0], x.shape[1]).enq({});
                    };
                },
                .of_peer =
                    peer_call(task.queue(), &KernelPeer::transpose, y.bytes.handle(), x.bytes.handle(), side),
                .reset = spoil(y),
                .verify = [=] { return verify_transpose<T>(y, x); }};
    });
}

} // namespace

Sample transpose_sample() {
    return {.name = "transpose",
            .description = "the rows of a matrix as columns",
            .n_meaning = "rows, and as many columns",
            .inputs = {{"x", "a matrix", Numbers::scalars()}},
            .settings = {},
            .outputs = {"y"},
            .tunings = {Tuning::cpu, Tuning::gpu},
            .prepare = prepare_transpose,
            .takes_matrices = true};
}

} // namespace oclpp::measure
