// The ready kernels at every size, beside CUB and cuBLAS. A run makes its steps anew, sends them and waits,
// and the median counts. Usage: shapes_bench [sum|scan|sort|sgemm|algorithms]... OCLPP_TEST_SEED gives other
// shapes.
#include "cuda_peers.hpp"
#include "measure/measure.hpp"
#include "report.hpp"

#include <oclpp/kernels/algorithms.hpp>
#include <oclpp/kernels/radix_sort.hpp>
#include <oclpp/kernels/reduce.hpp>
#include <oclpp/kernels/sgemm.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <random>

namespace {

using namespace oclpp;
using namespace oclpp::kernels;
using Work = Callback<void()>;

constexpr std::size_t most = std::size_t{1} << 28U;

/// The two sides have a context each, and the GPU takes long to change over. So each has turns of several
/// runs, of which the first doesn't count.
std::array<double, 2> median_microseconds(const std::array<Work, 2>& sides, const Work& prepare_ours) {
    std::array<std::vector<double>, 2> times;
    for (std::size_t turn = 0; turn < 6; ++turn) {
        double spent = 0;
        for (int run = 0; run < 4 || (run < 60 && spent < 4000); ++run) {
            if (turn % 2 == 0 && prepare_ours) {
                prepare_ours();
            }
            const auto start = std::chrono::steady_clock::now();
            sides.at(turn % 2)();
            const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
            if (run != 0) {
                spent += times.at(turn % 2).emplace_back(took.count());
            }
        }
    }
    const auto median = [](std::vector<double>& all) {
        std::ranges::sort(all);
        return all[all.size() / 2];
    };
    return {median(times[0]), median(times[1])};
}

struct Shape {
    Product product;
    bool a_transposed = false;
    bool b_transposed = false;
};

std::vector<Shape> gemm_shapes(std::mt19937& random) {
    std::vector<Shape> shapes;
    for (const std::size_t side :
         {128U, 192U, 256U, 384U, 512U, 777U, 1024U, 1536U, 2048U, 3000U, 4096U, 4097U}) {
        shapes.push_back({{side, side, side}});
    }
    for (const Product& product : std::initializer_list<Product>{{1, 4096, 4096},
                                                                 {4096, 1, 4096},
                                                                 {1, 1000, 1000},
                                                                 {1000, 1, 1000},
                                                                 {1, 1, 1U << 22U},
                                                                 {4096, 4096, 1},
                                                                 {4, 8192, 8192},
                                                                 {16, 4096, 4096},
                                                                 {4096, 16, 4096},
                                                                 {64, 4096, 4096},
                                                                 {4096, 32, 4096},
                                                                 {65536, 64, 64},
                                                                 {64, 65536, 64},
                                                                 {1U << 20U, 3, 3},
                                                                 {4096, 4096, 32},
                                                                 {64, 64, 262144},
                                                                 {8, 8, 1U << 20U},
                                                                 {256, 256, 65536}}) {
        shapes.push_back({product});
    }
    for (unsigned turned = 1; turned < 4; ++turned) {
        for (const Product& product :
             {Product{512, 512, 512}, {2048, 2048, 2048}, {4096, 1, 4096}, {64, 64, 262144}}) {
            shapes.push_back({product, (turned & 1U) != 0, (turned & 2U) != 0});
        }
    }
    // Each side is from 4 to 16,384, evenly in its logarithm.
    const auto side = [&] {
        return static_cast<std::size_t>(std::exp2(2 + (12 * 0x1p-32 * static_cast<double>(random()))));
    };
    for (int count = 0; count < 40; ++count) {
        shapes.push_back({{side(), side(), side()}, random() % 4 == 0, random() % 4 == 0});
    }
    return shapes;
}

class Sweeps {
public:
    explicit Sweeps(unsigned seed) : random_(seed) {
        algo_.assign(words_, uniform<uint>(1)).then(algo_.assign(floats_, uniform<float>(2))).enq();
        floats_.copy(other_floats_).enq();
        cuda_peers::start(words_.read_vec().data(), floats_.read_vec().data(), most);
    }

    void run(std::string_view name) {
        if (name == "sum") {
            const Sum<float> sum(queue_);
            const auto total = first<float>(out_, 1);
            sweep("sum", floats_, cuda_peers::sum, [&](const auto&, const auto& x) { return sum(total, x); });
        } else if (name == "scan") {
            const Scan<uint> of_words(queue_);
            const Scan<float> of_floats(queue_);
            sweep("scan of uint", words_, cuda_peers::scan_words,
                  [&](const auto& y, const auto& x) { return of_words.inclusive(y, x); });
            sweep("scan of float", floats_, cuda_peers::scan_floats,
                  [&](const auto& y, const auto& x) { return of_floats.inclusive(y, x); });
        } else if (name == "sort") {
            const RadixSort sort(queue_);
            sweep(
                "sort", words_, cuda_peers::sort_words,
                [&](const auto& keys, const auto&) { return sort(keys); }, true);
        } else if (name == "sgemm") {
            sgemm();
        } else if (name == "algorithms") {
            algorithms();
        } else {
            throw std::invalid_argument("there is no sweep '" + std::string(name) + '\'');
        }
    }

private:
    /// A copy, as a program's own buffers would be. Each sub-buffer slows down NVIDIA's launches on its root.
    template <class T>
    [[nodiscard]] Buffer<T> first(const Buffer<T>& all, std::size_t len) const {
        Buffer<T> part = Buffer<T>::with_capacity(queue_, len);
        all.copy(part).len(len).enq();
        return part;
    }

    void compare(const std::string& name, const Work& ours, const Work& theirs, const Work& prepare = {}) {
        const auto [own, peer] = median_microseconds({ours, theirs}, prepare);
        bench::print_figure({name, "us", own, "the peer", peer}, std::nullopt);
        ratios_.push_back(own / peer);
    }

    void conclude(const std::string& name) {
        double logarithms = 0;
        for (const double ratio : ratios_) {
            logarithms += std::log(ratio);
        }
        const double mean = std::exp(logarithms / static_cast<double>(ratios_.size()));
        const double worst = std::ranges::max(ratios_);
        std::cout << bench::verdict(mean <= 1.15 && worst <= 1.6) << name << ": " << std::setprecision(3)
                  << mean << " of the peer's time in the geometric mean of " << ratios_.size()
                  << ", and at worst " << worst << std::endl; // NOLINT(*-avoid-endl)
        ratios_.clear();
    }

    void finish(const Chain& steps) const {
        steps.enq();
        queue_.finish();
    }

    /// Each power of two, and an odd length between each two.
    template <class T, class Steps>
    void sweep(const std::string& name, const Buffer<T>& input, void (*theirs)(std::size_t), Steps steps,
               bool in_place = false) {
        for (std::size_t power = 1024; power <= most; power *= 2) {
            for (const std::size_t len : {power, (power + (random_() % power)) | 1U}) {
                if (len <= most) {
                    const Buffer<T> x = first(input, len);
                    const Buffer<T> y = first(out_.as<T>(), len);
                    compare(
                        name + ", " + std::to_string(len), [&] { finish(steps(y, x)); }, [&] { theirs(len); },
                        in_place ? Work([&] { finish(Chain().then(x.copy(y))); }) : Work());
                }
            }
        }
        conclude(name);
    }

    void sgemm() {
        const Sgemm multiply(queue_);
        for (const Shape& shape : gemm_shapes(random_)) {
            const Product& size = shape.product;
            const Matrix a(first(floats_, size.m * size.k));
            const Matrix b(first(other_floats_, size.k * size.n));
            const Matrix c(first(out_, size.m * size.n));
            compare(
                "sgemm " + std::to_string(size.m) + 'x' + std::to_string(size.n) + 'x' +
                    std::to_string(size.k) + ' ' + (shape.a_transposed ? 'T' : 'N') +
                    (shape.b_transposed ? 'T' : 'N'),
                [&] {
                    finish(multiply(c, shape.a_transposed ? a.transposed() : a,
                                    shape.b_transposed ? b.transposed() : b, size));
                },
                [&] { cuda_peers::sgemm(size.m, size.n, size.k, shape.a_transposed, shape.b_transposed); });
        }
        conclude("sgemm");
    }

    void algorithms() {
        compare(
            "copy_if of half", [&] { algo_.copy_if(out_, each(floats_), each(floats_) > 0.5F).get(); },
            [] { cuda_peers::copy_if(most, 0.5F); });
        conclude("copy_if");
        compare("argmin", [&] { algo_.argmin(each(floats_)).get(); }, [] { cuda_peers::argmin(most); });
        conclude("argmin");
        compare(
            "sort of 2^27 ulong", [&] { finish(algo_.sort(out_.as<ulong>())); },
            [] { cuda_peers::sort_64_bit_keys(most / 2); },
            [&] { finish(Chain().then(words_.copy(out_.as<uint>()))); });
        conclude("sort of 64-bit keys");
    }

    std::mt19937 random_;
    Queue queue_ = Queue::builder().context(Context::builder().device(Device::select()).build()).build();
    Algorithms algo_{queue_};
    Buffer<uint> words_ = Buffer<uint>::with_capacity(queue_, most);
    Buffer<float> floats_ = Buffer<float>::with_capacity(queue_, most);
    Buffer<float> other_floats_ = Buffer<float>::with_capacity(queue_, most);
    Buffer<float> out_ = Buffer<float>::with_capacity(queue_, most);
    std::vector<double> ratios_;
};

} // namespace

int main(int argc, char** argv) try {
    const char* const seed = std::getenv("OCLPP_TEST_SEED"); // NOLINT(concurrency-mt-unsafe)
    Sweeps sweeps(seed != nullptr ? static_cast<unsigned>(std::stoul(seed)) : 1);
    const std::vector<std::string_view> all{"sum", "scan", "sort", "algorithms", "sgemm"};
    for (const std::string_view name :
         argc > 1 ? std::vector<std::string_view>(argv + 1, argv + argc) : all) {
        sweeps.run(name);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
