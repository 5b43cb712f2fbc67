#include "base/registry.hpp"
#include "driver/query.hpp"
#include "memory/image/image_format.hpp"
#include "memory/image/region.hpp"

#include <ostream>

namespace oclpp::detail {
namespace {

ImageLayout layout_of_foreign(cl_mem raw, ImageKind kind, bool over_buffer) {
    const auto number = [&](int name) { return query<std::size_t>(clGetImageInfo, raw, name); };
    const std::size_t width = number(CL_IMAGE_WIDTH);
    ImageLayout layout;
    layout.kind = kind;
    layout.format = from_driver(query<cl_image_format>(clGetImageInfo, raw, CL_IMAGE_FORMAT));
    switch (kind) {
    case ImageKind::image1d:
    case ImageKind::image1d_buffer: layout.extent = width; break;
    case ImageKind::image1d_array: layout.extent = {width, number(CL_IMAGE_ARRAY_SIZE)}; break;
    case ImageKind::image2d: layout.extent = {width, number(CL_IMAGE_HEIGHT)}; break;
    case ImageKind::image2d_array:
        layout.extent = {width, number(CL_IMAGE_HEIGHT), number(CL_IMAGE_ARRAY_SIZE)};
        break;
    case ImageKind::image3d: layout.extent = {width, number(CL_IMAGE_HEIGHT), number(CL_IMAGE_DEPTH)}; break;
    default:
        refuse(CL_INVALID_MEM_OBJECT, "this handle is a buffer or a pipe, and cannot be wrapped as an Image");
    }
    layout.pixel_bytes = number(CL_IMAGE_ELEMENT_SIZE);
    layout.row_bytes =
        over_buffer && kind == ImageKind::image2d ? number(CL_IMAGE_ROW_PITCH) : width * layout.pixel_bytes;
    return layout;
}

} // namespace

Memory wrap_image(Handle<cl_mem> handle) {
    cl_mem raw = handle.get();
    if (raw == nullptr) {
        refuse(CL_INVALID_MEM_OBJECT, "a null handle cannot be wrapped as an Image");
    }
    const auto type = query<cl_mem_object_type>(clGetMemObjectInfo, raw, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_BUFFER) {
        refuse(CL_INVALID_MEM_OBJECT, "this handle is a buffer, and cannot be wrapped as an Image");
    }
    const auto state = Registry<MemoryState>::intern(raw, [&] {
        auto* const under = query<cl_mem>(clGetImageInfo, raw, CL_IMAGE_BUFFER);
        const ImageLayout layout = layout_of_foreign(raw, static_cast<ImageKind>(type), under != nullptr);
        MemoryState::Parts parts = parts_of_foreign(std::move(handle));
        parts.parent =
            under != nullptr ? intern_foreign_buffer(Handle<cl_mem>::retain(under)) : Ref<MemoryState>();
        parts.origin = parts.parent ? parts.parent->origin : 0;
        parts.bytes = layout.extent.len() * layout.pixel_bytes;
        parts.image = layout;
        return make_foreign(std::move(parts));
    });
    return to_memory(state, {});
}

const ImageShape& shape_of(const Memory& image) {
    return image_of(Internals::state(image)).shape;
}

Dims dims_of(const ImageShape& shape) {
    const bool layered = shape.kind == ImageKind::image1d_array || shape.kind == ImageKind::image2d_array;
    return first_of(shape.extent.padded(1), shape.extent.rank() - (layered ? 1 : 0));
}

void check_pixel_type(const Memory& image, const ImageFormat& format, std::size_t size, Site site) {
    located(site, [&] {
        const ImageLayout& layout = image_of(Internals::state(image)).shape;
        if (layout.format != format) {
            refuse(CL_IMAGE_FORMAT_MISMATCH, "the image's format is ", layout.format, ", not ", format,
                   "; use that pixel type, or Image<> for any");
        }
        if (layout.pixel_bytes != size) {
            refuse(CL_IMAGE_FORMAT_MISMATCH, "a pixel of format ", format, " has ",
                   counted(layout.pixel_bytes, "byte"), ", but the pixel type has ", size);
        }
    });
}

std::size_t image_len_as(const Memory& image, std::size_t element_size, Site site) {
    return located(site, [&] {
        const std::size_t bytes = image_of(Internals::state(image)).state.bytes;
        if (bytes % element_size != 0) {
            refuse(CL_INVALID_VALUE, "an image of ", counted(bytes, "byte"),
                   " is no whole number of elements of ", counted(element_size, "byte"));
        }
        return bytes / element_size;
    });
}

std::ostream& print_image(std::ostream& out, const Memory& image) {
    if (!image) {
        return out << "Image(empty)";
    }
    const ImageShape& shape = shape_of(image);
    return out << cat("Image<", shape.format, ">(", shape.kind, ' ', shape.extent, ", ", image.flags(), ')');
}

} // namespace oclpp::detail
