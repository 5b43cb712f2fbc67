#include "peers.hpp"

#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/lambda.hpp>

namespace compute = boost::compute;

namespace {

template <class T>
struct Range {
    explicit Range(cl_mem memory)
        : buffer(memory), first(buffer, 0), last(buffer, buffer.size() / sizeof(T)) {}

    compute::buffer buffer;
    compute::buffer_iterator<T> first;
    compute::buffer_iterator<T> last;
};

/// Makes a function of raw handles from one of a queue and two ranges.
template <class T, class Body>
auto on_ranges(const Body& body) {
    return [body](cl_command_queue raw_queue, cl_mem a, cl_mem b, auto... more) {
        compute::command_queue queue(raw_queue);
        body(queue, Range<T>(a), Range<T>(b), more...);
    };
}

template <class Function>
auto reduce_with(Function function) {
    return on_ranges<float>([function](auto& queue, const auto& result, const auto& x) {
        compute::reduce(x.first, x.last, result.first, function, queue);
    });
}

} // namespace

oclpp::measure::KernelPeer boost_compute_kernels() {
    return {
        .name = "Boost.Compute",
        .saxpy = on_ranges<float>([](auto& queue, const auto& y, const auto& x, float a) {
            compute::transform(x.first, x.last, y.first, y.first, (a * compute::_1) + compute::_2, queue);
        }),
        .sum = reduce_with(compute::plus<float>()),
        .minimum = reduce_with(compute::min<float>()),
        .maximum = reduce_with(compute::max<float>()),
        .inclusive_scan = on_ranges<cl_uint>([](auto& queue, const auto& y, const auto& x) {
            compute::inclusive_scan(x.first, x.last, y.first, queue);
        }),
        .exclusive_scan = on_ranges<cl_uint>([](auto& queue, const auto& y, const auto& x) {
            compute::exclusive_scan(x.first, x.last, y.first, queue);
        }),
        .sort_pairs = on_ranges<cl_uint>([](auto& queue, const auto& keys, const auto& values) {
            compute::stable_sort_by_key(keys.first, keys.last, values.first, queue);
        }),
        .sort =
            [](cl_command_queue raw_queue, cl_mem memory) {
                compute::command_queue queue(raw_queue);
                const Range<cl_uint> keys(memory);
                compute::sort(keys.first, keys.last, queue);
            },
    };
}
