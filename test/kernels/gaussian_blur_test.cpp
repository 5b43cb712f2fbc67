#include "fixture.hpp"

#include <oclpp/kernels/gaussian_blur.hpp>

#include <cmath>

namespace oclpp::test {
namespace {

/// Of pixels with four channels, and in both directions at once.
std::vector<double> on_host(const std::vector<std::uint8_t>& channels, int width, int height, double sigma) {
    const int radius = static_cast<int>(std::ceil(3 * sigma));
    std::vector<double> blurred;
    for (int i = 0; i < width * height * 4; ++i) {
        double sum = 0;
        double weights = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                const int x = std::clamp((i / 4 % width) + dx, 0, width - 1);
                const int y = std::clamp((i / 4 / width) + dy, 0, height - 1);
                const int index = (((y * width) + x) * 4) + (i % 4);
                const double weight =
                    radius == 0 ? 1 : std::exp(-((dx * dx) + (dy * dy)) / (2 * sigma * sigma));
                sum += weight * channels[static_cast<std::size_t>(index)];
                weights += weight;
            }
        }
        blurred.push_back(sum / weights);
    }
    return blurred;
}

template <class Channel, class P>
double worst_error(const Image<P>& image, double scale, const std::vector<double>& expected) {
    std::vector<Channel> got(expected.size());
    image.read(got).enq();
    double worst = 0;
    for (std::size_t i = 0; i < got.size(); ++i) {
        const double error = std::abs((got[i] * scale) - expected[i]);
        worst = std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(worst, error);
    }
    return worst;
}

struct OnBlur : OnKernels {
    template <class P = Rgba8Unorm>
    [[nodiscard]] Image<P> image(const Dims& dims) const {
        return Image<P>::builder().queue(queue).dims(dims).build();
    }
};

} // namespace

TEST_CASE_FIXTURE(OnBlur, "the blur for GPUs is right across its strips and their pieces") {
    if (skipped(!device.supports_images(), "images")) {
        return;
    }
    for_tunings({Tuning::gpu}, [&](Tuning tuning) {
        const kernels::GaussianBlur blur(queue, tuning);
        using Case = std::tuple<int, int, float>;
        for (const auto& [width, height, sigma] :
             cases<Case>({{5, 3, 0.6F}}, {{261, 45, 0.6F}, {131, 3, 0.0F}, {9, 37, 2.0F}})) {
            const auto from = image({width, height});
            const auto to = image<Rgba32Float>({width, height});
            const auto channels = random_values<std::uint8_t>(from.len() * 4);
            from.write(channels).enq();
            const Chain steps = blur(to, from, sigma);
            CHECK(steps.len() == 1);
            steps.enq();
            CHECK(worst_error<float>(to, 255, on_host(channels, width, height, sigma)) < 1e-3);
        }
    });
}

TEST_CASE_FIXTURE(OnBlur, "blur matches a two-dimensional Gaussian, into another format and in place") {
    if (skipped(!device.supports_images(), "images")) {
        return;
    }
    const kernels::GaussianBlur blur(queue);
    for (const auto& [width, height, sigma] :
         {std::tuple{23, 7, 0.0F}, {23, 7, 0.6F}, {23, 7, 3.1F}, {1, 1, 2.0F}}) {
        const auto from = image({width, height});
        const auto to = image<Rgba32Float>({width, height});
        const auto channels = random_values<std::uint8_t>(from.len() * 4);
        const std::vector<double> expected = on_host(channels, width, height, sigma);
        from.write(channels).enq();

        blur(to, from, sigma).enq();
        CHECK(worst_error<float>(to, 255, expected) < 1e-3);
        blur(from, from, sigma).enq();
        // OpenCL allows a conversion to 8 bits to be 0.6 off.
        CHECK(worst_error<std::uint8_t>(from, 1, expected) < 0.601);
    }
}

TEST_CASE_FIXTURE(OnBlur, "the widest blur leaves a plain image as it is") {
    if (skipped(!device.supports_images(), "images")) {
        return;
    }
    const auto plain = image({1, 1});
    plain.write(std::vector<std::uint8_t>(4, 200)).enq();
    const kernels::GaussianBlur blur(queue);
    blur(plain, plain, kernels::GaussianBlur::greatest_sigma).enq();
    CHECK(worst_error<std::uint8_t>(plain, 1, {200, 200, 200, 200}) == 0);
}

TEST_CASE_FIXTURE(OnBlur, "blur refuses what it can't blur") {
    if (skipped(!device.supports_images(), "images")) {
        return;
    }
    const kernels::GaussianBlur blur(queue);
    const auto square = image({4, 4});
    CHECK_FAILS(blur(square, image({4, 5}), 1), "needs images of one size");
    CHECK_FAILS(blur(square, image<Rgba8Uint>({4, 4}), 1), "'from' is Rgba8Uint");
    CHECK_FAILS(blur(image(4), square, 1), "needs 2D images, but 'to' is an image1d");
    CHECK_FAILS(blur({}, square, 1), "empty handle");
    for (const float sigma : {-1.0F, not_a_number, infinity}) {
        CHECK_FAILS(blur(square, square, sigma), "needs a sigma from 0 to 10000");
    }
}

} // namespace oclpp::test
