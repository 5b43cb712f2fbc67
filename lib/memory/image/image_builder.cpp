#include "base/builder_settings.hpp"
#include "memory/image/image_format.hpp"
#include "memory/image/region.hpp"
#include "memory/memory_spec.hpp"
#include "runtime/device_query.hpp"

namespace oclpp::detail {
namespace {

/// The spec, with what a buffer under the image supplies.
MemorySpec completed(MemorySpec spec, std::size_t pixel_bytes) {
    if (!spec.storage) {
        return spec;
    }
    const MemoryState& buffer = memory_of(*spec.storage);
    if (spec.host() || has_any(spec.flags, host_pointer_flags) || spec.layers || spec.dims.rank() == 3) {
        refuse(CL_INVALID_IMAGE_DESCRIPTOR,
               "an image over a buffer is 1D or 2D, and has no layers, host range or flags for host memory");
    }
    if (buffer.parent) {
        refuse(CL_INVALID_MEM_OBJECT, "an image cannot lie over a sub-buffer, which drivers refuse; use a "
                                      "whole buffer, or copy_from_buffer");
    }
    if (!spec.queue && !spec.context) {
        spec.queue = spec.storage->default_queue();
        spec.context = spec.storage->context();
    }
    require_same_context(*spec.checked_context("an image"), "the image", *buffer.context, "its buffer");
    check_flags(spec.flags);
    spec.flags = inherited_access(spec.flags, buffer.flags, "an image");
    if (spec.dims.rank() == 0) {
        spec.dims = buffer.bytes / pixel_bytes;
    }
    return spec;
}

ImageLayout layout_of(const MemorySpec& spec, const ImageFormat& format) {
    const std::size_t rank = spec.dims.rank();
    if (rank == 0) {
        refuse(CL_INVALID_IMAGE_SIZE, "an image needs a size; give the builder .dims({width, height})");
    }
    if (rank == 3 && spec.layers) {
        refuse(CL_INVALID_IMAGE_DESCRIPTOR,
               "OpenCL has no arrays of 3D images; give layers() to a 1D or 2D one");
    }
    ImageLayout layout;
    layout.format = format;
    layout.pixel_bytes = format.pixel_bytes();
    Triple size = spec.dims.padded(1);
    if (spec.layers) {
        size.at(rank) = *spec.layers;
        layout.kind = rank == 1 ? ImageKind::image1d_array : ImageKind::image2d_array;
    } else {
        const ImageKind line = spec.storage ? ImageKind::image1d_buffer : ImageKind::image1d;
        layout.kind = std::array{line, ImageKind::image2d, ImageKind::image3d}.at(rank - 1);
    }
    layout.extent = first_of(size, rank + (spec.layers ? 1 : 0));
    return layout;
}

void check_limits(const ContextState& context, const ImageLayout& layout) {
    const std::size_t bytes = checked_multiply(layout.extent.len(), layout.pixel_bytes, "the image's size");
    for (const DeviceFacts& facts : context.devices) {
        const Dims limit = max_image_extent(facts.device, layout.kind);
        for (std::size_t axis = 0; axis < limit.rank(); ++axis) {
            if (layout.extent[axis] > limit[axis]) {
                refuse(CL_INVALID_IMAGE_SIZE, "an ", layout.kind, " of ", layout.extent,
                       " is above the limit of ", limit, " on device '", facts.name, '\'');
            }
        }
        if (bytes > facts.max_alloc_bytes) {
            refuse(CL_INVALID_IMAGE_SIZE, "an image of ", layout.extent, " takes ", bytes,
                   " bytes, above the limit of ", facts.max_alloc_bytes, " on device '", facts.name, '\'');
        }
    }
}

void check_2d_over_buffer(const ContextState& context, const Pitches& pitches) {
    for (const DeviceFacts& facts : context.devices) {
        const Device& device = facts.device;
        const bool may_have = device.version_at_least(2, 0) || device.supports("cl_khr_image2d_from_buffer");
        const std::size_t step = may_have ? property<cl_uint>(device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT) : 0;
        if (step == 0) {
            refuse_feature(device, "2D images over a buffer; make it 1D, or use copy_from_buffer");
        }
        if (const std::size_t row = pitches.row / pitches.pixel; row % step != 0) {
            refuse(CL_INVALID_IMAGE_DESCRIPTOR, "a row pitch of ", row, " is not a multiple of ",
                   counted(step, "pixel"), ", which device '", facts.name, "' requires; the next is ",
                   row + step - (row % step));
        }
    }
}

/// Checks that the host range or the buffer, if there is one, holds the image. Gives the host range's start.
void* checked_storage(const MemorySpec& spec, const ImageLayout& layout, const Pitches& pitches) {
    const std::optional<HostData>& source = spec.host();
    if (!source && !spec.storage) {
        if (spec.row_pitch != 0 || spec.slice_pitch != 0) {
            refuse(CL_INVALID_IMAGE_DESCRIPTOR,
                   "a pitch describes a host range or a buffer, and the image has neither");
        }
        return nullptr;
    }
    const std::span<std::byte> host = source ? source->bytes() : std::span<std::byte>();
    const std::size_t available = spec.storage ? spec.storage->size_bytes() : host.size();
    const std::size_t needed = pitches.slice * layout.extent.padded(1)[2];
    if (available < needed) {
        refuse(CL_INVALID_IMAGE_SIZE, "an image of ", layout.extent, " needs ",
               counted(needed / pitches.pixel, "pixel"), " (", needed, " bytes), but the ",
               source ? "host range" : "buffer", " has ", available / pitches.pixel, " (", available,
               " bytes)");
    }
    // Kernels load whole pixels.
    const std::size_t alignment =
        std::has_single_bit(layout.pixel_bytes) ? layout.pixel_bytes : facts_of(layout.format.type).bytes;
    const void* const used = spec.storage ? memory_of(*spec.storage).host_pointer : host.data();
    if (!spec.copied && reinterpret_cast<std::uintptr_t>(used) % alignment != 0) {
        refuse(CL_INVALID_HOST_PTR, "use_host_slice needs memory aligned to ", alignment, " bytes for ",
               layout.format, "; align it, or use copy_host_slice");
    }
    return host.data();
}

Handle<cl_mem> create_image(const ContextState& context, const MemorySpec& spec, MemFlags flags,
                            const ImageLayout& layout, const Pitches& pitches, void* host) {
    const Triple size = spec.dims.padded(0);
    cl_image_desc description{};
    description.image_type = static_cast<cl_mem_object_type>(layout.kind);
    description.image_width = size[0];
    description.image_height = size[1];
    description.image_depth = size[2];
    description.image_array_size = spec.layers.value_or(0);
    if (host != nullptr || spec.storage) {
        description.image_row_pitch = pitches.row_for(layout.kind);
        description.image_slice_pitch = pitches.slice_for(layout.kind);
    }
    description.buffer = spec.storage ? spec.storage->handle() : nullptr;
    const cl_image_format format = to_driver(layout.format);
    return create("clCreateImage", clCreateImage, context.handle.get(), static_cast<cl_mem_flags>(flags),
                  &format, &description, host);
}

Memory make_image(const MemorySpec& given) {
    if (!given.format) {
        refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
               "an Image<> needs a format; give the builder .format({order, type})");
    }
    const ImageFormat format = *given.format;
    if (format.pixel_bytes() == 0) {
        refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format ", format,
               " is none that oclpp knows; make a vendor's with the C API, and use Image<>::adopt");
    }
    const MemorySpec spec = completed(given, format.pixel_bytes());
    const Ref<ContextState> context = spec.checked_context("an image");
    const MemFlags flags = spec.checked_flags("an image");
    require_images(*context);
    ImageLayout layout = layout_of(spec, format);
    require_format(*context, format, layout.kind, flags);
    check_limits(*context, layout);
    const Pitches pitches = resolve_pitches(layout.extent.padded(1), layout.extent.rank(), layout.pixel_bytes,
                                            spec.row_pitch, spec.slice_pitch);
    if (spec.storage && layout.kind == ImageKind::image2d) {
        check_2d_over_buffer(*context, pitches);
    }
    void* const host = checked_storage(spec, layout, pitches);
    layout.row_bytes = spec.storage ? pitches.row : layout.extent[0] * layout.pixel_bytes;

    const std::size_t bytes = layout.extent.len() * layout.pixel_bytes;
    const Ref<MemoryState> parent(spec.storage ? &memory_of(*spec.storage) : nullptr);
    Memory image = to_memory(
        make_memory({.handle = bytes != 0 ? create_image(*context, spec, flags, layout, pitches, host)
                                          : Handle<cl_mem>(),
                     .context = context,
                     .bytes = bytes,
                     .flags = flags,
                     .parent = parent,
                     .origin = parent ? parent->origin : 0,
                     .host_pointer = spec.used ? host : nullptr,
                     .image = layout}),
        spec.queue);
    if (!spec.fill.empty()) {
        spec.initialise(make_image_fill(image, spec.fill));
    }
    return image;
}

} // namespace

Memory UntypedBuilder::build_image(Site site) const {
    return located(site, [&] { return made_at(make_image(settings_of(spec_)), site); });
}

} // namespace oclpp::detail
