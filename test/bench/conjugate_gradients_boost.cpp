// samples/conjugate_gradients.cpp with Boost.Compute, for the time that it takes to compile.
#include <boost/compute/algorithm/inner_product.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/system.hpp>

#include <cstdio>

namespace compute = boost::compute;
using compute::_1;
using compute::_2;

int main() {
    constexpr std::size_t n = 100000;
    compute::command_queue queue = compute::system::default_queue();
    compute::vector<float> x(n, 0.0F, queue);
    compute::vector<float> r(n, 1.0F, queue);
    compute::vector<float> p(n, 1.0F, queue);
    compute::vector<float> ap(n, 0.0F, queue);
    float old_product = n;
    for (int round = 0; round < 25; ++round) {
        compute::transform(p.begin(), p.end(), ap.begin(), 2.5F * _1, queue);
        compute::transform(ap.begin() + 1, ap.end(), p.begin(), ap.begin() + 1, _1 - _2, queue);
        compute::transform(ap.begin(), ap.end() - 1, p.begin() + 1, ap.begin(), _1 - _2, queue);
        const float alpha = old_product / compute::inner_product(p.begin(), p.end(), ap.begin(), 0.0F, queue);
        compute::transform(x.begin(), x.end(), p.begin(), x.begin(), _1 + (alpha * _2), queue);
        compute::transform(r.begin(), r.end(), ap.begin(), r.begin(), _1 - (alpha * _2), queue);
        const float product = compute::inner_product(r.begin(), r.end(), r.begin(), 0.0F, queue);
        compute::transform(r.begin(), r.end(), p.begin(), p.begin(), _1 + (product / old_product * _2),
                           queue);
        old_product = product;
    }
    std::printf("x = %.3f ...\n", double{float{x[0]}});
}
