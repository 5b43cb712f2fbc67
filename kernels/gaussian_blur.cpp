#include <oclpp/kernels/gaussian_blur.hpp>

#include "blur_strips.cl.hpp"
#include "checks.hpp"
#include "gaussian_blur.cl.hpp"
#include "kept_kernels.hpp"

#include <cmath>

namespace oclpp::kernels {
namespace {

/// The kernel of strips takes its weights as one vector.
constexpr std::size_t most_strip_radius = 15;
/// Groups this narrow seldom wait at the same time, and so overlap their reads, sums and writes best.
constexpr std::size_t strip_width = 32;
constexpr std::size_t strip_run = 8;

void check_image(const ArgumentChecks& check, std::string_view name, const Image<>& image) {
    if (!image) {
        check.refuse("needs an image for '", name, "', but got an empty handle");
    }
    if (image.kind() != ImageKind::image2d) {
        check.refuse("needs 2D images, but '", name, "' is an ", image.kind());
    }
    switch (image.format().type) {
    case ChannelType::sint8:
    case ChannelType::sint16:
    case ChannelType::sint32:
    case ChannelType::uint8:
    case ChannelType::uint16:
    case ChannelType::uint32:
        check.refuse("needs normalised or floating-point channels, but '", name, "' is ", image.format());
    default: break;
    }
}

/// From the centre outwards.
std::vector<float> weights_for(double sigma) {
    std::vector<double> bell{1};
    double sum = 1;
    while (static_cast<double>(bell.size()) <= std::ceil(3 * sigma)) {
        const double distance = static_cast<double>(bell.size()) / sigma;
        sum += 2 * bell.emplace_back(std::exp(-distance * distance / 2));
    }
    std::vector<float> weights(bell.size());
    std::ranges::transform(bell, weights.begin(),
                           [&](double height) { return static_cast<float>(height / sum); });
    return weights;
}

/// Empty if the device has no room for that kernel.
Chain blur_in_strips(detail::KeptKernels& kept, const Image<>& to, const Image<>& from,
                     const std::vector<float>& weights, Site site) {
    const std::size_t radius = weights.size() - 1;
    const auto describe = [&](Tuning) {
        return detail::VariantSource{Program::builder()
                                         .define("RADIUS", static_cast<int>(radius))
                                         .define("GROUP", static_cast<int>(strip_width))
                                         .define("RUN", static_cast<int>(strip_run))
                                         .src(embedded::blur_strips_cl),
                                     {"blur_strips"}};
    };
    const detail::Variant& variant = kept.get(std::to_string(radius), describe, site);
    if (variant.tuning == Tuning::cpu) {
        return {};
    }
    // A strip is cut into pieces to fill the device. Each reads `radius` more rows at both ends.
    const std::size_t strips = tiles_in(to.dims()[0], strip_width);
    // Each quarter of a multiprocessor has 16,384 registers, and a work-item needs four for each tap and 76
    // more.
    const std::size_t per_unit = 4 * std::min<std::size_t>(4, 16384 / strip_width / ((8 * radius) + 80));
    const std::size_t pieces = std::max<std::size_t>(1, kept.compute_units * per_unit / strips);
    const std::size_t least = std::max(tiles_in(to.dims()[1], pieces), radius + 1);
    const std::size_t height = (tiles_in(least + (2 * radius), strip_run) * strip_run) - (2 * radius);
    float16 all_weights{};
    std::memcpy(static_cast<void*>(&all_weights), weights.data(), weights.size() * sizeof(float));
    return Chain().then(variant.built[0]
                            .cmd()
                            .args(to, from, all_weights, height)
                            .groups({strips, tiles_in(to.dims()[1], height)})
                            .local_work_size({strip_width, 1}));
}

} // namespace

void GaussianBlur::build(const Queue& queue, Tuning tuning, Site site) {
    kept_ = std::make_shared<detail::KeptKernels>(queue, tuning, site);
    if (!queue.device().supports_images()) {
        ArgumentChecks("Gaussian blur", site).lacks(queue.device(), "images");
    }
    const auto built = detail::build_kernels(
        queue, {Program::builder().src(embedded::gaussian_blur_cl), {"blur_rows", "blur_columns"}}, site);
    rows_ = built[0];
    columns_ = built[1];
}

Chain GaussianBlur::operator()(const Image<>& to, const Image<>& from, float sigma, Site site) const {
    const ArgumentChecks check("Gaussian blur", site);
    check_image(check, "to", to);
    check_image(check, "from", from);
    if (to.dims() != from.dims()) {
        check.refuse("needs images of one size, but 'to' is ", to.dims(), " and 'from' is ", from.dims());
    }
    if (std::isnan(sigma) || sigma < 0 || sigma > greatest_sigma) {
        check.refuse("needs a sigma from 0 to ", greatest_sigma, ", but got ", sigma);
    }

    const std::vector<float> bell = weights_for(sigma);
    // Two images over buffers may be the same memory.
    const bool are_apart = to != from && (to.mem_info<MemInfo::associated_memobject>() == nullptr ||
                                          from.mem_info<MemInfo::associated_memobject>() == nullptr);
    if (kept_->tuning != Tuning::cpu && bell.size() <= most_strip_radius + 1 && are_apart && to.len() != 0) {
        if (Chain steps = blur_in_strips(*kept_, to, from, bell, site); !steps.empty()) {
            return steps;
        }
    }
    const auto weights = Buffer<float>::from_slice(kept_->queue, bell, site);
    const std::size_t radius = weights.len() - 1;
    const Buffer<float4> between = kept_->scratch.get<float4>(from.len(), site);
    return Chain()
        .then(rows_.cmd().args(between, from, weights, radius).for_each(from.dims()))
        .then(columns_.cmd().args(to, between, weights, radius).for_each(to.dims()));
}

} // namespace oclpp::kernels
