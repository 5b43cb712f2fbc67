#include "memory/image/image_format.hpp"

#include "memory/memory_state.hpp"
#include "runtime/device_query.hpp"

#include <algorithm>
#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

struct OrderFacts {
    ChannelOrder order;
    std::string_view name;
    std::size_t channels;
};

OrderFacts order_facts(ChannelOrder order) noexcept {
    using enum ChannelOrder;
    constexpr std::array<OrderFacts, 19> all{{{r, "R", 1},
                                              {a, "A", 1},
                                              {rg, "Rg", 2},
                                              {ra, "Ra", 2},
                                              {rgb, "Rgb", 3},
                                              {rgba, "Rgba", 4},
                                              {bgra, "Bgra", 4},
                                              {argb, "Argb", 4},
                                              {intensity, "Intensity", 1},
                                              {luminance, "Luminance", 1},
                                              {rx, "Rx", 2},
                                              {rgx, "Rgx", 3},
                                              {rgbx, "Rgbx", 4},
                                              {depth, "Depth", 1},
                                              {srgb, "Srgb", 3},
                                              {srgbx, "Srgbx", 4},
                                              {srgba, "Srgba", 4},
                                              {sbgra, "Sbgra", 4},
                                              {abgr, "Abgr", 4}}};
    const auto found = std::ranges::find(all, order, &OrderFacts::order);
    return found != all.end() ? *found : OrderFacts{order, {}, 0};
}

/// Less for a format that data of `wanted` would fit better.
int distance(const ImageFormat& wanted, const ImageFormat& other) {
    const ChannelFacts a = facts_of(wanted.type);
    const ChannelFacts b = facts_of(other.type);
    const std::size_t have = order_facts(other.order).channels;
    const std::size_t need = order_facts(wanted.order).channels;
    const auto cost = [](bool differs, int weight) { return differs ? weight : 0; };
    return cost(other.order != wanted.order, 2) + cost(have != need, 1) + cost(have < need, 6) +
           cost(a.type != b.type, 3) + cost(a.bytes != b.bytes, 1) + cost(a.seen_as != b.seen_as, 4);
}

bool is_known(ImageKind kind) {
    return kind >= ImageKind::image2d && kind <= ImageKind::image1d_buffer;
}

} // namespace

ChannelFacts detail::facts_of(ChannelType type) noexcept {
    using enum ChannelType;
    using enum Scalar;
    constexpr std::array<ChannelFacts, 16> all{{{snorm8, "8Snorm", 1, f32},
                                                {snorm16, "16Snorm", 2, f32},
                                                {unorm8, "8Unorm", 1, f32},
                                                {unorm16, "16Unorm", 2, f32},
                                                {sint8, "8Sint", 1, i32},
                                                {sint16, "16Sint", 2, i32},
                                                {sint32, "32Sint", 4, i32},
                                                {uint8, "8Uint", 1, u32},
                                                {uint16, "16Uint", 2, u32},
                                                {uint32, "32Uint", 4, u32},
                                                {float16, "16Float", 2, f32},
                                                {float32, "32Float", 4, f32},
                                                {unorm565, "565Unorm", 2, f32, true},
                                                {unorm555, "555Unorm", 2, f32, true},
                                                {unorm101010, "101010Unorm", 4, f32, true},
                                                {unorm1010102, "1010102Unorm", 4, f32, true}}};
    const auto found = std::ranges::find(all, type, &ChannelFacts::type);
    return found != all.end() ? *found : ChannelFacts{type, {}, 0, other};
}

std::size_t ImageFormat::pixel_bytes() const noexcept {
    const ChannelFacts channel = facts_of(type);
    const std::size_t channels = order_facts(order).channels;
    return channel.bytes * (channel.packed && channels != 0 ? 1 : channels);
}

std::vector<ImageFormat> supported_formats(const Context& context, ImageKind kind, MemFlags access,
                                           Site site) {
    return located(site, [&] {
        const ContextState& state = state_of(context);
        check_flags(access);
        if (!is_known(kind)) {
            refuse(CL_INVALID_VALUE, static_cast<int>(kind), " is no ImageKind");
        }
        std::vector<ImageFormat> formats;
        if (!std::ranges::all_of(state.devices, &Device::supports_images, &DeviceFacts::device)) {
            return formats;
        }
        const auto ask = [&](std::vector<cl_image_format>& list) {
            cl_uint count = 0;
            check(clGetSupportedImageFormats(
                      state.handle.get(),
                      static_cast<cl_mem_flags>(with_device_access(access) & device_access_flags),
                      static_cast<cl_mem_object_type>(kind), static_cast<cl_uint>(list.size()),
                      list.empty() ? nullptr : list.data(), &count),
                  "clGetSupportedImageFormats");
            list.resize(count);
        };
        std::vector<cl_image_format> raw;
        ask(raw);
        ask(raw);
        std::ranges::transform(raw, std::back_inserter(formats), from_driver);
        return formats;
    });
}

Dims max_image_extent(const Device& device, ImageKind kind) {
    const auto limit = [&](int name) { return property<std::size_t>(device, name); };
    switch (kind) {
    case ImageKind::image1d: return limit(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    case ImageKind::image1d_buffer: return limit(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    case ImageKind::image1d_array:
        return {limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)};
    case ImageKind::image2d: return {limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT)};
    case ImageKind::image2d_array:
        return {limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
                limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)};
    case ImageKind::image3d:
        return {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
    }
    refuse(CL_INVALID_VALUE, static_cast<int>(kind), " is no ImageKind");
}

void detail::require_images(const ContextState& context) {
    for (const DeviceFacts& facts : context.devices) {
        if (!facts.device.supports_images()) {
            refuse_feature(facts.device, "images or samplers; use buffers");
        }
    }
}

void detail::require_format(ContextState& context, const ImageFormat& format, ImageKind kind,
                            MemFlags flags) {
    std::vector<ImageFormat> formats =
        supported_formats(to_context(Ref<ContextState>(&context)), kind, flags, {});
    if (std::ranges::find(formats, format) != formats.end()) {
        return;
    }
    std::ranges::sort(formats, {}, [&](const ImageFormat& other) {
        return std::tuple(distance(format, other), other.order, other.type);
    });
    std::vector<std::string> nearest;
    for (const ImageFormat& other : std::span(formats).first(std::min<std::size_t>(formats.size(), 4))) {
        nearest.push_back(to_string(other));
    }
    refuse_feature(context.devices.front().device, with_device_access(flags) & device_access_flags, ' ', kind,
                   " of format ", format, nearest.empty() ? ", or of any other" : "; the nearest are ",
                   join(nearest, ", "));
}

std::string to_string(const ImageFormat& format) {
    return format.pixel_bytes() != 0 ? cat(order_facts(format.order).name, facts_of(format.type).name)
                                     : cat("(order ", static_cast<int>(format.order), ", type ",
                                           static_cast<int>(format.type), ')');
}

std::string to_string(ImageKind kind) {
    constexpr std::array names{"image2d", "image3d",       "image2d_array",
                               "image1d", "image1d_array", "image1d_buffer"};
    return is_known(kind) ? names.at(static_cast<std::size_t>(kind) - CL_MEM_OBJECT_IMAGE2D)
                          : cat("kind ", static_cast<int>(kind));
}

std::ostream& operator<<(std::ostream& out, const ImageFormat& format) {
    return out << to_string(format);
}

std::ostream& operator<<(std::ostream& out, ImageKind kind) {
    return out << to_string(kind);
}

} // namespace oclpp
