#include "fixture.hpp"

#include <oclpp/kernels/mandelbrot.hpp>

namespace oclpp::test {
namespace {

using Escapes = std::vector<std::uint32_t>;

/// Rounded to float, whatever the compiler would fuse.
float times(float a, float b) {
    const volatile float product = a * b;
    return product;
}

Escapes on_host(const kernels::MandelbrotView& view) {
    Escapes counts(view.width * view.height);
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const std::size_t row = i / view.width;
        const float c_re = view.left + times(static_cast<float>(i % view.width), view.pixel_size);
        const float c_im = view.top - times(static_cast<float>(row), view.pixel_size);
        float re = 0;
        float im = 0;
        for (; counts[i] < view.max_iterations && times(re, re) + times(im, im) <= 4; ++counts[i]) {
            im = times(2 * std::exchange(re, times(re, re) - times(im, im) + c_re), im) + c_im;
        }
    }
    return counts;
}

} // namespace

TEST_CASE_FIXTURE(OnKernels, "Mandelbrot gives exactly the host's counts") {
    const kernels::Mandelbrot mandelbrot(queue);
    for (const auto& view : cases<kernels::MandelbrotView>({{0, 3, 0, 0, 1}, {13, 11, -2, 1.2F, 0.22F, 50}},
                                                           {{101, 67, -0.76F, 0.11F, 0.0003F, 500}})) {
        const Fenced counts(queue, Escapes(view.width * view.height));
        mandelbrot(counts.buffer, view).enq();
        check_same(counts.read(), on_host(view));
    }
}

TEST_CASE_FIXTURE(OnKernels, "Mandelbrot knows the real axis, and refuses a view that is none") {
    const kernels::Mandelbrot mandelbrot(queue);
    const Buffer<std::uint32_t> counts = buffer(Escapes(7));
    mandelbrot(counts, {.width = 7, .height = 1, .left = -3, .pixel_size = 1, .max_iterations = 99}).enq();
    CHECK(counts.read_vec() == Escapes{1, 99, 99, 99, 3, 2, 1});

    CHECK_FAILS(mandelbrot(counts, {4, 2, 0, 0, 1}), "needs counts to hold 2 rows of 4, but its length is 7");
    CHECK_FAILS(mandelbrot(counts, {7, 1}), "needs a positive pixel_size");
    CHECK_FAILS(mandelbrot(counts, {7, 1, not_a_number, 0, 1}), "needs a finite left");
}

TEST_CASE_FIXTURE(OnKernels, "Mandelbrot counts a long way, or says that the device cannot") {
    const kernels::Mandelbrot mandelbrot(queue);
    const Buffer<std::uint32_t> count = buffer(Escapes(1));
    const auto steps_at_zero = [&](std::uint32_t most) {
        mandelbrot(count, {1, 1, 0, 0, 1, most}).enq();
        return count.read_vec().front();
    };
    CHECK(steps_at_zero(60000) == 60000);
    if (cuts_loops_short) {
        CHECK_FAILS(steps_at_zero(70000), "needs loops of more than 60000 turns, for 70000 iterations");
    } else {
        CHECK(steps_at_zero(70000) == 70000);
    }
}

} // namespace oclpp::test
