#include "memory/image/region.hpp"

#include "memory/image/image_format.hpp"
#include "memory/spacing.hpp"
#include "runtime/device_query.hpp"
#include "runtime/schedule/issue.hpp"

namespace oclpp::detail {
namespace {

constexpr Triple corner{};

bool goes_by_layers(const ImageRef& image, const Issue& issue) {
    return image.shape.kind == ImageKind::image1d_array && issue.device().quirks.copies_only_first_1d_layer;
}

/// Calls `copy` for each layer of a box, with an array of one layer to go through, the layer's origin and
/// size, and its first byte in the buffer.
template <class Copy>
void by_layers(const ImageRef& image, const PixelBox& box, std::size_t offset, Copy copy) {
    const auto between = image.scratch_row(ImageKind::image1d_array, box.size[0]);
    for (std::size_t layer = 0; layer < box.size[1]; ++layer) {
        const PixelBox row{{box.origin[0], box.origin[1] + layer, 0}, {box.size[0], 1, 1}};
        copy(between.get(), row.origin.data(), row.size.data(), offset + (layer * image.bytes(row)));
    }
}

} // namespace

std::vector<PixelBox> pieces_of(const PixelBox& box, std::size_t most) {
    Triple step{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        step[axis] = std::min(box.size[axis], most);
        most /= step[axis];
    }
    std::vector<PixelBox> pieces;
    for (std::size_t z = 0; z < box.size[2]; z += step[2]) {
        for (std::size_t y = 0; y < box.size[1]; y += step[1]) {
            for (std::size_t x = 0; x < box.size[0]; x += step[0]) {
                pieces.push_back(
                    {.origin = {box.origin[0] + x, box.origin[1] + y, box.origin[2] + z},
                     .size = {std::min(step[0], box.size[0] - x), std::min(step[1], box.size[1] - y),
                              std::min(step[2], box.size[2] - z)}});
            }
        }
    }
    return pieces;
}

void RegionOp::check_handles() const {
    image_of(memory);
}

std::size_t Pitches::row_for(ImageKind kind) const noexcept {
    return kind == ImageKind::image1d || kind == ImageKind::image1d_buffer ? 0 : row;
}

std::size_t Pitches::slice_for(ImageKind kind) const noexcept {
    if (kind == ImageKind::image1d_array) {
        return row;
    }
    return kind == ImageKind::image3d || kind == ImageKind::image2d_array ? slice : 0;
}

PixelBox ImageRef::resolve(const Dims& origin, const Dims& region, std::string_view what) const {
    const Dims& extent = shape.extent;
    for (const auto& [given, name, unit] :
         {std::tuple(&origin, "origin", 0U), std::tuple(&region, "region", 1U)}) {
        // Three values are fine as the C API has them, with 0 or 1 for what the image lacks.
        if (given->rank() != 0 &&
            (given->rank() < extent.rank() ||
             first_of(given->padded(unit), extent.rank()).padded(unit) != given->padded(unit))) {
            refuse(CL_INVALID_VALUE, what, ": the ", name, ' ', *given, " has ",
                   counted(given->rank(), "dimension"), ", but this ", shape.kind, " of ", extent, " has ",
                   extent.rank());
        }
    }
    const Triple whole = extent.padded(1);
    PixelBox box{origin.padded(0), region.padded(1)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (box.origin[axis] > whole[axis] ||
            (region.rank() != 0 && box.size[axis] > whole[axis] - box.origin[axis])) {
            refuse(CL_INVALID_VALUE, what, ": ",
                   region.rank() != 0 ? cat("a region of ", region, " at ") : "", "the origin ",
                   first_of(box.origin, extent.rank()), " lies outside an image of ", extent);
        }
        if (region.rank() == 0) {
            box.size[axis] = whole[axis] - box.origin[axis];
        }
    }
    return box;
}

Use ImageRef::use(const PixelBox& box, Touch touch) const {
    const Pitches linear{shape.pixel_bytes, shape.row_bytes, shape.row_bytes * shape.extent.padded(1)[1]};
    const std::size_t length =
        box.len() != 0 ? linear.position({box.size[0], box.size[1] - 1, box.size[2] - 1}) : 0;
    Use range = state.use(linear.position(box.origin), length, touch);
    if (!state.parent) {
        const auto narrow = [](std::size_t pixels) { return static_cast<std::uint32_t>(pixels); };
        range.tile = {narrow(box.origin[0]), narrow(box.origin[0] + box.size[0]), narrow(box.origin[1]),
                      narrow(box.origin[1] + box.size[1])};
    }
    return range;
}

void ImageRef::copy_out(Issue& issue, const PixelBox& box, cl_mem buffer, std::size_t offset) const {
    if (buffer_of_1d() != nullptr) {
        issue.call(clEnqueueCopyBuffer, buffer_of_1d(), buffer, start_in_buffer(box), offset, bytes(box));
    } else if (goes_by_layers(*this, issue)) {
        by_layers(*this, box, offset, [&](cl_mem between, auto* origin, auto* size, std::size_t at) {
            issue.call(clEnqueueCopyImage, handle(), between, origin, corner.data(), size);
            issue.call(clEnqueueCopyImageToBuffer, between, buffer, corner.data(), size, at);
        });
    } else {
        issue.call(clEnqueueCopyImageToBuffer, handle(), buffer, box.origin.data(), box.size.data(), offset);
    }
}

void ImageRef::copy_in(Issue& issue, const PixelBox& box, cl_mem buffer, std::size_t offset) const {
    if (buffer_of_1d() != nullptr) {
        issue.call(clEnqueueCopyBuffer, buffer, buffer_of_1d(), offset, start_in_buffer(box), bytes(box));
    } else if (goes_by_layers(*this, issue)) {
        by_layers(*this, box, offset, [&](cl_mem between, auto* origin, auto* size, std::size_t at) {
            issue.call(clEnqueueCopyBufferToImage, buffer, between, at, corner.data(), size);
            issue.call(clEnqueueCopyImage, between, handle(), corner.data(), origin, size);
        });
    } else {
        issue.call(clEnqueueCopyBufferToImage, buffer, handle(), offset, box.origin.data(), box.size.data());
    }
}

Handle<cl_mem> ImageRef::scratch_row(ImageKind kind, std::size_t width) const {
    const cl_image_format format = to_driver(shape.format);
    cl_image_desc description{};
    description.image_type = static_cast<cl_mem_object_type>(kind);
    description.image_width = width;
    description.image_array_size = kind == ImageKind::image1d_array ? 1 : 0;
    return create("clCreateImage", clCreateImage, state.context->handle.get(), cl_mem_flags{CL_MEM_READ_ONLY},
                  &format, &description, nullptr);
}

ImageRef image_of(const Ref<MemoryHead>& head) {
    auto* const state = static_cast<MemoryState*>(head.get());
    if (state == nullptr || !state->image) {
        throw_empty(CL_INVALID_MEM_OBJECT, "Image");
    }
    return {*state, *state->image};
}

ImageRef image_on(const Ref<MemoryHead>& head, const QueueState& queue, std::string_view what) {
    const ImageRef image = image_of(head);
    checked_memory(head, queue, what);
    if (const DeviceFacts& facts = queue.device();
        facts.quirks.sub_devices_are_fragile && facts.device.parent()) {
        refuse_feature(facts.device, "image commands on its sub-devices; kernels can use images there");
    }
    return image;
}

Pitches resolve_pitches(const Triple& size, std::size_t rank, std::size_t pixel_bytes, std::size_t row_pitch,
                        std::size_t slice_pitch) {
    if ((rank < 2 && row_pitch != 0) || (rank < 3 && slice_pitch != 0)) {
        refuse(CL_INVALID_VALUE, "an image of ", counted(rank, "dimension"), " has no ",
               rank < 2 && row_pitch != 0 ? "row_pitch" : "slice_pitch");
    }
    const auto times = [](std::size_t a, std::size_t b) { return checked_multiply(a, b, "the pitch"); };
    const auto [row, slice] = resolve_spacing(size, {row_pitch, slice_pitch});
    // This throws if the size of the whole overflows.
    times(times(slice, pixel_bytes), size[2]);
    return {pixel_bytes, times(row, pixel_bytes), slice * pixel_bytes};
}

} // namespace oclpp::detail
