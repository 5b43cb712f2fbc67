#include "base/repeated.hpp"
#include "memory/image/image_format.hpp"
#include "memory/image/region.hpp"
#include "runtime/schedule/issue.hpp"

#include <algorithm>
#include <cstring>

namespace oclpp::detail {
namespace {

/// Four floats or integers.
using Color = std::array<std::uint32_t, 4>;

constexpr std::size_t largest_seed_bytes = std::size_t{4} << 20U;

template <class T>
T load(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

std::optional<std::uint32_t> exact_component(ChannelType type, const std::byte* channel) {
    const auto fraction = [](auto value) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(value) /
                                            static_cast<float>(std::numeric_limits<decltype(value)>::max()));
    };
    switch (type) {
    case ChannelType::unorm8: return fraction(load<std::uint8_t>(channel));
    case ChannelType::unorm16: return fraction(load<std::uint16_t>(channel));
    case ChannelType::uint8: return load<std::uint8_t>(channel);
    case ChannelType::uint16: return load<std::uint16_t>(channel);
    case ChannelType::sint8: return static_cast<std::uint32_t>(load<std::int8_t>(channel));
    case ChannelType::sint16: return static_cast<std::uint32_t>(load<std::int16_t>(channel));
    case ChannelType::uint32:
    case ChannelType::sint32:
    case ChannelType::float32: return load<std::uint32_t>(channel);
    default: return std::nullopt;
    }
}

/// The colour that a driver turns into just these bits, where that is certain.
std::optional<Color> exact_color(const ImageFormat& format, std::span<const std::byte> pixel) {
    if (format.order != ChannelOrder::r && format.order != ChannelOrder::rg &&
        format.order != ChannelOrder::rgba) {
        return std::nullopt;
    }
    const std::size_t bytes = facts_of(format.type).bytes;
    Color color{};
    for (std::size_t i = 0; i * bytes < pixel.size(); ++i) {
        const auto component = exact_component(format.type, &pixel[i * bytes]);
        if (!component) {
            return std::nullopt;
        }
        color.at(i) = *component;
    }
    return color;
}

struct PixelFillOp final : Cloneable<PixelFillOp, RegionOp> {
    void prepare(QueueState& target) override {
        plan.name = "fill_image";
        const ImageRef image = image_on(memory, target);
        const ImageFormat& format = image.shape.format;
        if (color && color_of != facts_of(format.type).seen_as) {
            const auto name = [](Scalar scalar) { return ElementType{scalar, 4, sizeof(Color)}.name(); };
            refuse(CL_INVALID_VALUE, "fill_color of an image of format ", format, " takes a ",
                   name(facts_of(format.type).seen_as), ", not a ", name(color_of));
        }
        if (!color && pixel.size() != image.shape.pixel_bytes) {
            refuse(CL_INVALID_VALUE, "fill: a pixel of format ", format, " has ",
                   counted(image.shape.pixel_bytes, "byte"), ", but the value has ", pixel.size(),
                   "; give a whole pixel, or use fill_color");
        }
        const bool copies_are_better =
            image.buffer_of_1d() != nullptr ||
            (image.shape.kind == ImageKind::image3d && target.device().quirks.fills_3d_images_slowly);
        if (!color && !copies_are_better) {
            color = exact_color(format, pixel);
        }
        box = image.resolve(origin, region, plan.name);
        plan.bytes = image.bytes(box);
        if (plan.bytes != 0) {
            plan.uses = {image.use(box, Touch::write)};
        }
    }

    void issue(Issue& issue) override {
        if (plan.bytes == 0) {
            return;
        }
        const ImageRef image = image_of(memory);
        if (color && image.buffer_of_1d() != nullptr) {
            fill_buffer_with_color(issue, image, *color);
        } else if (color) {
            issue.call(clEnqueueFillImage, image.handle(), color->data(), box.origin.data(), box.size.data());
        } else {
            fill_by_copies(issue, image);
        }
    }

    /// The driver converts the colour in an image of one pixel.
    void fill_buffer_with_color(Issue& issue, const ImageRef& image, const Color& with) const {
        const auto dot = image.scratch_row(ImageKind::image1d, 1);
        const PixelBox one{.size = {1, 1, 1}};
        const std::size_t start = image.start_in_buffer(box);
        issue.call(clEnqueueFillImage, dot.get(), with.data(), one.origin.data(), one.size.data());
        issue.call(clEnqueueCopyImageToBuffer, dot.get(), image.buffer_of_1d(), one.origin.data(),
                   one.size.data(), start);
        for (std::size_t done = image.shape.pixel_bytes; done < plan.bytes; done *= 2) {
            issue.call(clEnqueueCopyBuffer, image.buffer_of_1d(), image.buffer_of_1d(), start, start + done,
                       std::min(done, plan.bytes - done));
        }
    }

    void fill_by_copies(Issue& issue, const ImageRef& image) const {
        const std::vector<PixelBox> pieces = pieces_of(box, largest_seed_bytes / pixel.size());
        std::vector<std::byte> seed = repeated(pixel, pieces.front().len());
        const auto source = scratch_buffer(*image.state.context, seed.size(), seed.data());
        for (const PixelBox& piece : pieces) {
            image.copy_in(issue, piece, source.get());
        }
    }

    std::vector<std::byte> pixel;
    alignas(16) std::optional<Color> color;
    Scalar color_of = Scalar::other;
    PixelBox box;
};

} // namespace

RegionOp* make_image_fill(const Memory& image, std::span<const std::byte> pixel) {
    std::vector<std::byte> copy(pixel.begin(), pixel.end());
    auto* operation = make_region_op<PixelFillOp>(image);
    operation->pixel = std::move(copy);
    return operation;
}

RegionOp* make_color_fill(const Memory& image, std::span<const std::byte> color, Scalar channel) {
    auto* operation = make_region_op<PixelFillOp>(image);
    operation->color = load<Color>(color.data());
    operation->color_of = channel;
    return operation;
}

} // namespace oclpp::detail
