#include <oclpp/kernels/gaussian_blur.hpp>

#include "checks.hpp"
#include "launch.hpp"

#include <cmath>

namespace oclpp::kernels {
namespace {

void check_image(const Checks& check, std::string_view name, const Image<>& image) {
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

} // namespace

GaussianBlur::GaussianBlur(const Queue& queue, Site site)
    : scratch_(queue, BufferPool::default_cap_bytes, site) {
    if (!queue.device().supports_images()) {
        Checks("Gaussian blur", site).lacks(queue.device(), "images");
    }
    rows_ = offload::kernel<"blur_rows">(queue, site);
    columns_ = offload::kernel<"blur_columns">(queue, site);
}

Chain GaussianBlur::operator()(const Image<>& to, const Image<>& from, float sigma, Site site) const {
    const Checks check("Gaussian blur", site);
    check_image(check, "to", to);
    check_image(check, "from", from);
    if (to.dims() != from.dims()) {
        check.refuse("needs images of one size, but 'to' is ", to.dims(), " and 'from' is ", from.dims());
    }
    if (std::isnan(sigma) || sigma < 0 || sigma > greatest_sigma) {
        check.refuse("needs a sigma from 0 to ", greatest_sigma, ", but got ", sigma);
    }

    const auto weights = Buffer<float>::from_slice(rows_.default_queue(), weights_for(sigma), site);
    const std::size_t radius = weights.len() - 1;
    const Buffer<float4> between = scratch_.get<float4>(from.len(), site);
    return Chain()
        .then(rows_.cmd().args(between, from, weights, radius).for_each(from.dims()))
        .then(columns_.cmd().args(to, between, weights, radius).for_each(to.dims()));
}

} // namespace oclpp::kernels
