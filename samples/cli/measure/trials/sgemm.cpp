#include "measure/trial.hpp"

#include <oclpp/kernels/sgemm.hpp>

namespace oclpp::measure {
namespace {

using kernels::Tuning;

/// `exact` says that no order of adding the products rounds.
Verdict verify_sgemm(const Data& c, const Data& a, const Data& b, const kernels::Product& product,
                     bool exact) {
    const auto got = view<float>(c);
    const auto of_a = view<float>(a);
    const auto of_b = view<float>(b);
    Judge judge(got.len());
    for_spread(got.len(), product.k, [&](std::size_t index) {
        const float* row = of_a.data() + (index / product.n * product.k);
        const float* column = of_b.data() + (index % product.n);
        ExactSum sum;
        for (std::size_t i = 0; i < product.k; ++i) {
            sum.add(double{row[i]} * column[i * product.n]);
        }
        judge.close("c", index, got[index], sum, exact ? 0 : product.k + 1);
    });
    return judge.verdict();
}

Trial prepare_sgemm(Task& task) {
    const std::size_t side = task.size(1024, 4096, 2);
    const Data a = task.input("a", {side, side}, &Random::term);
    const Data b = task.input("b", {side, side}, &Random::term);
    if (a.shape.size() != 2 || b.shape.size() != 2 || a.shape[1] != b.shape[0]) {
        task.refuse("needs matrices of M x K and K x N, but a is ", shape_text(a.shape), " and b is ",
                    shape_text(b.shape));
    }
    const kernels::Product product{.m = a.shape[0], .n = b.shape[1], .k = a.shape[1]};
    const Data c = task.allocate(Scalar::f32, {product.m, product.n});

    return {.n = product.m,
            .size = shape_text({product.m, product.k, product.n}),
            .unit = operations,
            .work = 2 * static_cast<double>(len_of(c)) * static_cast<double>(product.k),
            .outputs = {{"c", c}},
            .build = [=, queue = task.queue()](Tuning tuning) -> Job {
                return [=, sgemm = kernels::Sgemm(queue, tuning, {})] {
                    sgemm(c.bytes.as<float>(), a.bytes.as<float>(), b.bytes.as<float>(), product).enq({});
                };
            },
            .of_peer = peer_call(task.queue(), &KernelPeer::sgemm, c.bytes.handle(), a.bytes.handle(),
                                 b.bytes.handle(), side),
            .reset = spoil(c),
            .verify = [=, exact = task.generates()] { return verify_sgemm(c, a, b, product, exact); }};
}

} // namespace

Sample sgemm_sample() {
    return {.name = "sgemm",
            .description = "the product of two matrices of floats",
            .n_meaning = "rows, and as many columns",
            .inputs = {{"a", "a matrix of M x K", {Scalar::f32}}, {"b", "a matrix of K x N", {Scalar::f32}}},
            .settings = {},
            .outputs = {"c"},
            .tunings = {Tuning::cpu, Tuning::gpu},
            .prepare = prepare_sgemm,
            .takes_matrices = true};
}

} // namespace oclpp::measure
