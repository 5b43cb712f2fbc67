// Tracks something that drifts along a line, from noisy readings of its place.
#include <oclpp/kernels/algorithms.hpp>
#include <oclpp/oclpp.hpp>

#include <cstdio>

using namespace oclpp;
using namespace oclpp::kernels;

int main() {
    constexpr std::size_t n = 1 << 17;
    const Queue queue = Queue::builder().context(Context::builder().device(Device::select()).build()).build();
    const Algorithms algo(queue);
    const auto places = Buffer<float>::builder().queue(queue).len(n).fill_val(0).build();
    const auto moved = Buffer<float>::with_capacity(queue, n);
    const auto sums = Buffer<float>::with_capacity(queue, n);

    std::uint64_t seed = 0;
    for (const float reading : {1.2F, 1.7F, 3.4F, 3.9F, 5.3F}) {
        // Each particle drifts by 1, with noise, and counts by how well it explains the reading.
        algo.assign(moved, each(places) + 1 + normal<float>(++seed)).enq();
        const auto miss = each(moved) - reading;
        algo.inclusive_scan(sums, exp(-0.5F * miss * miss)).enq();

        // The new particles are drawn at even steps of the running weight, each by a binary search.
        const auto wanted = (cast<float>(position()) + 0.5F) / float{n} * at(sums, n - 1);
        Expr<std::uint64_t> found = std::uint64_t{0};
        for (std::size_t stride = n / 2; stride > 0; stride /= 2) {
            found = where(at(sums, found + (stride - 1)) < wanted, found + stride, found);
        }
        algo.assign(places, at(moved, found)).enq();
        std::printf("read %.1f, so it is near %.1f\n", double{reading},
                    double{algo.sum(each(places)).get() / n});
    }
}
