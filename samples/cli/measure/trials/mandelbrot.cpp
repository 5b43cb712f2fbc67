#include "measure/trial.hpp"

#include <oclpp/kernels/mandelbrot.hpp>

namespace oclpp::measure {
namespace {

using kernels::MandelbrotView;

uint count_at(const MandelbrotView& area, std::size_t column, std::size_t row) {
    const float c_re = area.left + (static_cast<float>(column) * area.pixel_size);
    const float c_im = area.top - (static_cast<float>(row) * area.pixel_size);
    float re = 0;
    float im = 0;
    uint count = 0;
    for (; count < area.max_iterations && (re * re) + (im * im) <= 4; ++count) {
        const float next_re = (re * re) - (im * im) + c_re;
        im = (2 * re * im) + c_im;
        re = next_re;
    }
    return count;
}

/// The set is black, and the colours around it run through a cycle as the count doubles.
Data paint_mandelbrot(const Data& counts, uint max_iterations) {
    std::vector<uchar> channels;
    for (const uint count : view<uint>(counts)) {
        for (const double phase : {3.6, 3.0, 2.2}) {
            const double light = (1 + std::cos(phase + (0.9 * std::log2(count + 1.0)))) / 2;
            channels.push_back(count == max_iterations ? 0 : static_cast<uchar>(255 * light));
        }
    }
    return upload(counts.bytes.default_queue(), {counts.shape[0], counts.shape[1], 3}, channels);
}

Trial prepare_mandelbrot(Task& task) {
    const float span = task.number("span");
    const std::size_t side = task.size(512, 4096, 2);
    const MandelbrotView area{.width = side,
                              .height = side,
                              .left = task.number("x") - (span / 2),
                              .top = task.number("y") + (span / 2),
                              .pixel_size = span / static_cast<float>(std::max<std::size_t>(side, 1)),
                              .max_iterations = task.count("iterations")};
    if (area.pixel_size <= 0) {
        task.refuse("needs a span above 0, but got ", span);
    }
    const Data counts = task.allocate(Scalar::u32, {side, side});
    const Chain draw = kernels::Mandelbrot(task.queue(), {})(counts.bytes.as<uint>(), area, {});

    // Only a run can tell how much work there is.
    draw.enq({});
    double steps = 0;
    for (const uint count : view<uint>(counts)) {
        steps += count;
    }

    constexpr double operations_per_step = 8;
    return {.n = side,
            .size = text(shape_text(counts.shape), " pixels"),
            .unit = operations,
            .work = operations_per_step * steps,
            .outputs = {{"counts", counts}},
            .build = [=](kernels::Tuning) -> Job { return [=] { draw.enq({}); }; },
            .reset = spoil(counts),
            .verify =
                [=] {
                    const auto got = view<uint>(counts);
                    Judge judge(got.len());
                    const auto cost = static_cast<std::size_t>(steps) / std::max<std::size_t>(got.len(), 1);
                    for_spread(got.len(), cost, [&](std::size_t i) {
                        judge.same("counts", i, got[i], count_at(area, i % side, i / side));
                    });
                    return judge.verdict();
                },
            .picture = [=] { return paint_mandelbrot(counts, area.max_iterations); }};
}

} // namespace

Sample mandelbrot_sample() {
    return {.name = "mandelbrot",
            .description = "a picture of the Mandelbrot set",
            .n_meaning = "rows, and as many columns",
            .inputs = {},
            .settings = {{"x", "the real part of the centre", "-0.75"},
                         {"y", "its imaginary part", "0"},
                         {"span", "the width of the area", "2.75"},
                         {"iterations", "the most steps for a pixel", "500"}},
            .outputs = {"counts"},
            .tunings = {},
            .prepare = prepare_mandelbrot,
            .draws = true};
}

} // namespace oclpp::measure
