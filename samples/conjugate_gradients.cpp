// Solves A x = b by conjugate gradients, where A has 2.5 on its diagonal and -1 beside it. The products stay
// on the device.
#include <oclpp/kernels/algorithms.hpp>
#include <oclpp/oclpp.hpp>

#include <cstdio>

using namespace oclpp;
using namespace oclpp::kernels;

int main() {
    constexpr std::size_t n = 100000;
    const Queue queue = Queue::builder().context(Context::builder().device(Device::select()).build()).build();
    const Algorithms algo(queue);
    const auto filled = [&](float value, std::size_t len) {
        return Buffer<float>::builder().queue(queue).len(len).fill_val(value).build();
    };
    // The residual r and the direction p start as b, which is all ones. The products are r.r, p.Ap and the
    // next r.r.
    const auto x = filled(0, n);
    const auto r = filled(1, n);
    const auto p = filled(1, n);
    const auto ap = filled(0, n);
    const auto products = filled(n, 3);

    const auto beside =
        where(position() > 0, at(p, position() - 1), 0) + where(position() < n - 1, at(p, position() + 1), 0);
    const auto alpha = at(products, 0) / at(products, 1);
    const Chain step = algo.assign(ap, 2.5F * each(p) - beside)
                           .then(algo.sum(each(p) * each(ap)).into(products, 1))
                           .then(algo.assign(x, each(x) + alpha * each(p)))
                           .then(algo.assign(r, each(r) - alpha * each(ap)))
                           .then(algo.sum(each(r) * each(r)).into(products, 2))
                           .then(algo.assign(p, each(r) + at(products, 2) / at(products, 0) * each(p)))
                           .then(products.copy(products).offset(2).len(1));
    for (int round = 0; round < 25; ++round) {
        step.enq();
    }
    std::printf("x = %.3f %.3f %.3f ... %.3f\n", double{x.read_at(0)}, double{x.read_at(1)},
                double{x.read_at(2)}, double{x.read_at(n / 2)});
}
