// The algorithms, each beside Boost.Compute's, and a small assign beside a plain launch. Every call is
// written anew in each run. Usage: algorithms_bench [WORD...], to run only those that have one of the words
// in their name.
#include "measure/measure.hpp"
#include "report.hpp"

#include <oclpp/kernels/algorithms.hpp>

#include <boost/compute/algorithm.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/random.hpp>

#include <iostream>

namespace {

namespace compute = boost::compute;
using namespace oclpp;
using namespace oclpp::kernels;
using compute::_1;
using compute::_2;
using Work = Callback<void()>;

/// A buffer, also as Boost.Compute sees it.
template <class T>
struct Both : Buffer<T> {
    Both(const Queue& queue, std::size_t len)
        : Buffer<T>(Buffer<T>::with_capacity(queue, len)), raw(this->handle()), first(raw, 0),
          last(raw, len) {}

    compute::buffer raw;
    compute::buffer_iterator<T> first;
    compute::buffer_iterator<T> last;
};

class Contests {
public:
    explicit Contests(std::vector<std::string> words) : words_(std::move(words)) {}

    void run_all() {
        algo_.assign(x_, uniform<float>(1) - 0.5F)
            .then(algo_.assign(z_, uniform<float>(2)))
            .then(algo_.assign(bits_, uniform<uint>(3)))
            .then(algo_.argsort(order_, each(bits_)))
            .enq();
        elementwise();
        reductions();
        scans();
        sort<uint>();
        sort<ulong>();
        sort<uchar>();
        small_assign();
    }

private:
    /// The fastest run of each counts.
    void contest(const std::string& name, const Work& ours, const Work& theirs,
                 const std::string& rival = "Boost.Compute", double target = 1,
                 const Work& prepare = {}) const {
        if (!bench::is_selected(name, words_)) {
            return;
        }
        const auto finished = [this](const Work& work) {
            return Work([this, work] {
                if (work) {
                    work();
                }
                queue_.finish();
            });
        };
        const auto runs = measure::race_runs({finished(ours), finished(theirs)}, 1, finished(prepare));
        bench::print_against_limit({name, "ms", runs[0].front() * 1e3, rival, runs[1].front() * 1e3}, target);
    }

    void elementwise() {
        contest(
            "assign of two operands", [&] { algo_.assign(y_, 2.0F * each(x_) + each(z_)).enq(); },
            [&] { compute::transform(x_.first, x_.last, z_.first, y_.first, (2.0F * _1) + _2, theirs_); });
        contest(
            "assign of three operands",
            [&] { algo_.assign(y_, each(x_) * each(z_) + cast<float>(each(bits_))).enq(); },
            [&] {
                x_.copy(y_).enq();
                z_.as<uint>().copy(sums_).enq();
            },
            "copies of as many bytes", 1 / 0.95);
        contest(
            "gather", [&] { algo_.assign(y_, at(x_, each(order_))).enq(); },
            [&] { compute::gather(order_.first, order_.last, x_.first, y_.first, theirs_); });
        contest(
            "scatter", [&] { algo_.scatter(y_, each(order_), each(x_)).enq(); },
            [&] { compute::scatter(x_.first, x_.last, order_.first, y_.first, theirs_); });
        // Boost.Compute's engine is one work-item, which takes 12 s for all of `y_` on a GPU.
        const Both<float> few(queue_, std::size_t{1} << 20U);
        compute::default_random_engine engine(theirs_);
        contest(
            "uniform", [&] { algo_.assign(few, uniform<float>(5)).enq(); },
            [&] {
                compute::uniform_real_distribution<float>().generate(few.first, few.last, engine, theirs_);
            });
        contest(
            "normal", [&] { algo_.assign(few, normal<float>(5)).enq(); },
            [&] { compute::normal_distribution<float>().generate(few.first, few.last, engine, theirs_); });
    }

    void reductions() {
        float result = 0;
        uint word = 0;
        const auto dot_product = [&] { algo_.sum(each(x_) * each(z_)).get(); };
        contest("dot product", dot_product,
                [&] { compute::inner_product(x_.first, x_.last, z_.first, 0.0F, theirs_); });
        contest("dot product", dot_product, [&] { x_.copy(y_).enq(); }, "a copy of as many bytes", 1 / 0.95);
        contest(
            "sum", [&] { algo_.sum(each(x_)).get(); },
            [&] { compute::reduce(x_.first, x_.last, &result, theirs_); });
        contest(
            "minimum", [&] { algo_.minimum(each(x_)).get(); },
            [&] { compute::reduce(x_.first, x_.last, &result, compute::min<float>(), theirs_); });
        contest(
            "argmin", [&] { algo_.argmin(each(x_)).get(); },
            [&] { compute::min_element(x_.first, x_.last, theirs_); });
        contest(
            "count", [&] { algo_.count(each(x_) > 0).get(); },
            [&] { compute::count_if(x_.first, x_.last, _1 > 0.0F, theirs_); });
        contest(
            "any", [&] { algo_.any(each(x_) > 1).get(); },
            [&] { compute::any_of(x_.first, x_.last, _1 > 1.0F, theirs_); });
        contest(
            "reduce with a function", [&] { algo_.reduce(each(bits_), 0, either_).get(); },
            [&] { compute::reduce(bits_.first, bits_.last, &word, compute::bit_or<uint>(), theirs_); });
    }

    void scans() {
        contest(
            "inclusive scan", [&] { algo_.inclusive_scan(sums_, each(bits_)).enq(); },
            [&] { compute::inclusive_scan(bits_.first, bits_.last, sums_.first, theirs_); });
        contest(
            "scan with a function", [&] { algo_.inclusive_scan(sums_, each(bits_), 0, either_).enq(); },
            [&] {
                compute::inclusive_scan(bits_.first, bits_.last, sums_.first, compute::bit_or<uint>(),
                                        theirs_);
            });
        contest(
            "copy_if", [&] { algo_.copy_if(y_, each(x_), each(x_) > 0).get(); },
            [&] { compute::copy_if(x_.first, x_.last, y_.first, _1 > 0.0F, theirs_); });
    }

    template <class Key>
    void sort() {
        const Both<Key> keys(queue_, n_ / 8);
        contest(
            "sort of " + element_type<Key>().name(), [&] { algo_.sort(keys).enq(); },
            [&] { compute::sort(keys.first, keys.last, theirs_); }, "Boost.Compute", 1,
            [&] { algo_.assign(keys, uniform<Key>(4)).enq(); });
    }

    void small_assign() {
        const Buffer<float> x = Buffer<float>::from_slice(queue_, std::vector<float>(256));
        const Buffer<float> y = Buffer<float>::from_slice(queue_, std::vector<float>(256));
        const Program program = Program::builder()
                                    .src("kernel void k(global float* y, global const float* x, float a) { "
                                         "y[get_global_id(0)] += a * x[get_global_id(0)]; }")
                                    .build(queue_.context());
        const Kernel plain = Kernel::builder().program(program).name("k").queue(queue_).build();
        const auto rounds = [](auto launch) {
            return [launch] {
                for (int round = 0; round < 1000; ++round) {
                    launch(static_cast<float>(round));
                }
            };
        };
        contest("1,000 small assigns", rounds([&](float a) { algo_.assign(y, each(y) + a * each(x)).enq(); }),
                rounds([&](float a) { plain.cmd().args(y, x, a).for_each(256).enq(); }), "plain launches",
                1.25);
    }

    std::vector<std::string> words_;
    Queue queue_ = Queue::builder().context(Context::builder().device(Device::select()).build()).build();
    compute::command_queue theirs_{queue_.handle()};
    Algorithms algo_{queue_};
    Function<uint(uint, uint)> either_{"a, b", "return a | b;"};
    std::size_t n_ =
        measure::fitting_bytes(
            queue_.device(), std::size_t{4} << (queue_.device().type() == DeviceType::cpu ? 24U : 28U), 12) /
        4;
    Both<float> x_{queue_, n_};
    Both<float> y_{queue_, n_};
    Both<float> z_{queue_, n_};
    Both<uint> bits_{queue_, n_};
    Both<uint> sums_{queue_, n_};
    Both<uint> order_{queue_, n_};
};

} // namespace

int main(int argc, char** argv) try {
    Contests({argv + 1, argv + argc}).run_all();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
