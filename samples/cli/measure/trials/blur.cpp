#include "measure/trial.hpp"

#include <oclpp/kernels/gaussian_blur.hpp>

namespace oclpp::measure {
namespace {

using kernels::GaussianBlur;
using Channels = TypeList<float, std::uint8_t, std::uint16_t>;

struct Layout {
    std::size_t height;
    std::size_t width;
    std::size_t channels;

    /// Where a number lies in an image of four channels, the only kind that every device has.
    [[nodiscard]] std::size_t in_image(std::size_t index) const {
        return (index / channels * 4) + (index % channels);
    }
};

/// The Gaussian weights from one end to the other, with a sum of 1.
std::vector<double> bell_for(double sigma) {
    const int radius = static_cast<int>(std::ceil(3 * sigma));
    std::vector<double> bell;
    for (int distance = -radius; distance <= radius; ++distance) {
        bell.push_back(distance == 0 ? 1 : std::exp(-std::pow(distance / sigma, 2) / 2));
    }
    const double sum = std::accumulate(bell.begin(), bell.end(), 0.0);
    for (double& weight : bell) {
        weight /= sum;
    }
    return bell;
}

/// The weights along one axis from `first` on. An edge pixel has those of all that lie beyond it.
struct Taps {
    Taps(const std::vector<double>& bell, std::size_t centre, std::size_t extent) {
        const std::size_t radius = bell.size() / 2;
        const auto place = [&](std::size_t tap) {
            return std::min(std::max(centre + tap, radius) - radius, extent - 1);
        };
        first = place(0);
        weights.resize(place(2 * radius) - first + 1);
        for (std::size_t tap = 0; tap < bell.size(); ++tap) {
            weights[place(tap) - first] += bell[tap];
        }
    }

    std::size_t first;
    std::vector<double> weights;
};

template <class T>
Verdict verify_blur(const Data& blurred, const Data& picture, const Layout& layout, float sigma) {
    const auto got = view<T>(blurred);
    const auto old = view<T>(picture);
    const std::vector<double> bell = bell_for(sigma);
    const std::size_t row_len = layout.width * layout.channels;
    const std::size_t cost =
        (std::min(bell.size(), layout.width) * std::min(bell.size(), layout.height)) + (8 * bell.size());
    Judge judge(got.len());
    for_spread(got.len(), cost, [&](std::size_t index) {
        const Taps down(bell, index / row_len, layout.height);
        const Taps across(bell, index % row_len / layout.channels, layout.width);
        const T* corner = old.data() + (down.first * row_len) + (across.first * layout.channels) +
                          (index % layout.channels);
        ExactSum sum;
        for (std::size_t y = 0; y < down.weights.size(); ++y) {
            for (std::size_t x = 0; x < across.weights.size(); ++x) {
                sum.add(down.weights[y] * across.weights[x] * corner[(y * row_len) + (x * layout.channels)]);
            }
        }
        // OpenCL lets the conversion to a normalised integer be off by 0.6.
        judge.close("picture", index, static_cast<float>(got[index]), sum, (2 * bell.size()) + 8,
                    std::integral<T> ? 0.6 : 0);
    });
    return judge.verdict();
}

template <class T>
Trial trial_for_blur(Task& task, const Data& picture, const Layout& layout, float sigma) {
    const ChannelType integer = sizeof(T) == 1 ? ChannelType::unorm8 : ChannelType::unorm16;
    const auto builder = Image<>::builder()
                             .queue(task.queue())
                             .format({ChannelOrder::rgba, std::integral<T> ? integer : ChannelType::float32})
                             .dims({layout.width, layout.height});
    const std::size_t pixels = layout.width * layout.height;
    task.reserve(pixels * (sizeof(float4) + (8 * sizeof(T))));
    const Image<> from = builder.build({});
    const Image<> to = builder.build({});
    const Data blurred = task.alike(picture);

    std::vector<T> padded(pixels * 4);
    std::size_t index = 0;
    for (const T number : view<T>(picture)) {
        padded[layout.in_image(index++)] = number;
    }
    from.write(padded).enq();

    return {.n = layout.height,
            .size = text(shape_text({layout.width, layout.height}), " pixels"),
            .work = 2 * static_cast<double>(from.size_bytes()),
            .outputs = {{"picture", blurred}},
            .build = [=, queue = task.queue()](kernels::Tuning) -> Job {
                return [=, blur = GaussianBlur(queue, {})] { blur(to, from, sigma).enq({}); };
            },
            .reset = [=] { from.copy(to).enq(); },
            .verify =
                [=] {
                    std::vector<T> all(pixels * 4);
                    to.read(all).enq();
                    std::size_t next = 0;
                    for (T& number : blurred.bytes.as<T>().map().write().enq()) {
                        number = all[layout.in_image(next++)];
                    }
                    return verify_blur<T>(blurred, picture, layout, sigma);
                },
            .picture = [=] { return Data(blurred); }};
}

Trial prepare_blur(Task& task) {
    const float sigma = task.number("sigma");
    if (sigma < 0 || sigma > GaussianBlur::greatest_sigma) {
        task.refuse("needs a sigma from 0 to ", GaussianBlur::greatest_sigma, ", but got ", sigma);
    }
    const std::size_t side = task.size(512, 4096, 2);
    // Coloured squares, with noise.
    const Data picture =
        task.input("picture", {side, side, 3}, [side, next = std::size_t{0}](Random& random) mutable {
            const std::size_t index = next++;
            const std::size_t square = (index / 3 % side / 32) + (3 * (index / 3 / side / 32));
            return static_cast<uchar>(((square >> (index % 3) & 1U) * 192) + (random.word() % 64));
        });
    const Shape& shape = picture.shape;
    if (shape.size() < 2 || shape.size() > 3 || (shape.size() == 3 && shape[2] > 4) || len_of(picture) == 0) {
        task.refuse("needs one or more rows, columns, and perhaps up to 4 channels, but the picture is ",
                    shape_text(shape));
    }
    const Layout layout{shape[0], shape[1], shape.size() == 3 ? shape[2] : 1};
    return Channels::with(picture.scalar,
                          [&]<class T>(T) { return trial_for_blur<T>(task, picture, layout, sigma); });
}

} // namespace

Sample blur_sample() {
    return {.name = "blur",
            .description = "a Gaussian blur of a picture",
            .n_meaning = "rows, and as many columns",
            .inputs = {{"picture", "rows, columns, and perhaps up to 4 channels", Channels::scalars()}},
            .settings = {{"sigma", "the standard deviation, in pixels", "3"}},
            .outputs = {"picture"},
            .tunings = {},
            .prepare = prepare_blur,
            .draws = true,
            .takes_matrices = true,
            .needs_images = true};
}

} // namespace oclpp::measure
