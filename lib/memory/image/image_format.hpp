#pragma once

#include "runtime/context_state.hpp"

#include <oclpp/base/element.hpp>
#include <oclpp/memory/image_format.hpp>

namespace oclpp::detail {

struct ChannelFacts {
    ChannelType type;
    std::string_view name;
    /// Of one channel; of the whole pixel if `packed`.
    std::size_t bytes;
    /// What kernels read and write it as: f32, i32 or u32.
    Scalar seen_as;
    bool packed = false;
};

/// For an unknown type, `bytes` is 0.
ChannelFacts facts_of(ChannelType type) noexcept;

inline cl_image_format to_driver(const ImageFormat& format) noexcept {
    return {static_cast<cl_channel_order>(format.order), static_cast<cl_channel_type>(format.type)};
}
inline ImageFormat from_driver(const cl_image_format& format) noexcept {
    return {static_cast<ChannelOrder>(format.image_channel_order),
            static_cast<ChannelType>(format.image_channel_data_type)};
}

/// Throws Unsupported if one of the context's devices has no images.
void require_images(const ContextState& context);
/// Throws Unsupported, listing near formats, unless such images can be made.
void require_format(ContextState& context, const ImageFormat& format, ImageKind kind, MemFlags flags);

} // namespace oclpp::detail
