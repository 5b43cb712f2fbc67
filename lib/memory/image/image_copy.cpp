#include "memory/image/region.hpp"
#include "runtime/schedule/issue.hpp"

namespace oclpp::detail {
namespace {

constexpr std::size_t largest_scratch_bytes = std::size_t{64} << 20U;

/// Calls `copy` for each piece of a box, with a buffer to take it through and the bytes that precede it.
template <class Copy>
void through_scratch(const ImageRef& image, const PixelBox& box, Copy copy) {
    const std::vector<PixelBox> pieces = pieces_of(box, largest_scratch_bytes / image.shape.pixel_bytes);
    const auto between = scratch_buffer(*image.state.context, image.bytes(pieces.front()));
    std::size_t done = 0;
    for (const PixelBox& piece : pieces) {
        copy(piece, between.get(), done);
        done += image.bytes(piece);
    }
}

bool intersect(const PixelBox& a, const PixelBox& b) {
    const auto along = [&](std::size_t axis) {
        return a.origin[axis] < b.origin[axis] + b.size[axis] &&
               b.origin[axis] < a.origin[axis] + a.size[axis];
    };
    return along(0) && along(1) && along(2);
}

[[noreturn]] void refuse_overlap(const char* command) {
    refuse(CL_MEM_COPY_OVERLAP, command,
           ": the source and the destination overlap; copy through other memory");
}

struct BetweenImagesOp final : Cloneable<BetweenImagesOp, ImageCopyOp> {
    void prepare(QueueState& target) override {
        plan.name = "copy_image";
        const ImageRef source = image_on(memory, target, "the source image");
        const ImageRef destination = image_on(dst, target, "the destination image");
        if (source.shape.format != destination.shape.format) {
            refuse(CL_IMAGE_FORMAT_MISMATCH, "copy_image: the source is ", source.shape.format,
                   " and the destination ", destination.shape.format,
                   "; only a kernel converts between formats");
        }
        from = source.resolve(origin, region, "copy_image: the source");
        const Dims size = first_of(from.size, destination.shape.extent.rank());
        if (from.len() != 0 && size.padded(1) != from.size) {
            refuse(CL_INVALID_VALUE, "copy_image: a region of ",
                   first_of(from.size, source.shape.extent.rank()),
                   " has more dimensions than the destination, an ", destination.shape.kind);
        }
        plan.bytes = source.bytes(from);
        to = destination.resolve(dst_origin, plan.bytes != 0 ? size : Dims(), "copy_image: the destination");
        if (plan.bytes == 0) {
            return;
        }
        const Use read = source.use(from, Touch::read);
        const Use written = destination.use(to, Touch::write);
        if (memory == dst ? intersect(from, to) : overlap(read, written)) {
            refuse_overlap(plan.name);
        }
        plan.uses = {read, written};
    }

    void issue(Issue& issue) override {
        if (plan.bytes == 0) {
            return;
        }
        const ImageRef source = image_of(memory);
        const ImageRef destination = image_of(dst);
        const auto plain = [](ImageKind kind) {
            return kind == ImageKind::image2d || kind == ImageKind::image3d;
        };
        const bool in_reach = std::max(source.state.bytes, destination.state.bytes) <=
                              issue.device().quirks.reach_of_image_copies;
        // Between other kinds, OpenCL leaves open which rows of an image are which layers of an array.
        if ((source.shape.kind == destination.shape.kind && source.buffer_of_1d() == nullptr && in_reach) ||
            (plain(source.shape.kind) && plain(destination.shape.kind))) {
            issue.call(clEnqueueCopyImage, source.handle(), destination.handle(), from.origin.data(),
                       to.origin.data(), from.size.data());
            return;
        }
        through_scratch(source, from, [&](PixelBox piece, cl_mem between, std::size_t /*done*/) {
            source.copy_out(issue, piece, between);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                piece.origin[axis] = to.origin[axis] + (piece.origin[axis] - from.origin[axis]);
            }
            destination.copy_in(issue, piece, between);
        });
    }

    PixelBox from;
    PixelBox to;
};

struct WithBufferOp final : Cloneable<WithBufferOp, ImageBufferCopyOp> {
    void prepare(QueueState& target) override {
        plan.name = to_buffer ? "copy_to_buffer" : "copy_from_buffer";
        const ImageRef image = image_on(memory, target);
        const MemoryState& linear = checked_memory(buffer, target);
        box = image.resolve(origin, region, plan.name);
        plan.bytes = image.bytes(box);
        start =
            resolve_range(
                linear, element_size, buffer_offset, (plan.bytes + element_size - 1) / element_size,
                cat(plan.name, ": a region of ", first_of(box.size, image.shape.extent.rank()), ", a range"))
                .begin;
        if (start % image.shape.pixel_bytes != 0) {
            refuse(CL_INVALID_VALUE, plan.name, ": buffer_offset ", buffer_offset, " (", start,
                   " bytes) is in the middle of a pixel of ", counted(image.shape.pixel_bytes, "byte"));
        }
        if (plan.bytes == 0) {
            return;
        }
        const Use pixels = image.use(box, to_buffer ? Touch::read : Touch::write);
        const Use elements = linear.use(start, plan.bytes, to_buffer ? Touch::write : Touch::read);
        if (overlap(pixels, elements)) {
            refuse_overlap(plan.name);
        }
        plan.uses = {pixels, elements};
    }

    void issue(Issue& issue) override {
        if (plan.bytes == 0) {
            return;
        }
        const ImageRef image = image_of(memory);
        const MemoryState& linear = memory_of(buffer);
        cl_mem raw = linear.handle.get();
        const bool in_reach =
            linear.origin + start + plan.bytes <= issue.device().quirks.reach_of_image_copies;
        // Drivers refuse a copy between an image and the buffer under it.
        if (in_reach && image.state.tracker != linear.tracker) {
            to_buffer ? image.copy_out(issue, box, raw, start) : image.copy_in(issue, box, raw, start);
            return;
        }
        through_scratch(image, box, [&](const PixelBox& piece, cl_mem between, std::size_t done) {
            if (to_buffer) {
                image.copy_out(issue, piece, between);
                issue.call(clEnqueueCopyBuffer, between, raw, 0U, start + done, image.bytes(piece));
            } else {
                issue.call(clEnqueueCopyBuffer, raw, between, start + done, 0U, image.bytes(piece));
                image.copy_in(issue, piece, between);
            }
        });
    }

    PixelBox box;
    std::size_t start = 0;
};

} // namespace

ImageCopyOp* make_image_copy(const Memory& src, const Memory& dst) {
    auto* operation = make_region_op<BetweenImagesOp>(src);
    operation->dst = attach_second_memory(*operation, dst);
    return operation;
}

ImageBufferCopyOp* make_copy_from_buffer(const Memory& image, const Memory& buffer,
                                         std::size_t element_size) {
    auto* operation = make_region_op<WithBufferOp>(image);
    operation->buffer = attach_second_memory(*operation, buffer);
    operation->element_size = element_size;
    return operation;
}

ImageBufferCopyOp* make_copy_to_buffer(const Memory& image, const Memory& buffer, std::size_t element_size) {
    ImageBufferCopyOp* operation = make_copy_from_buffer(image, buffer, element_size);
    operation->to_buffer = true;
    return operation;
}

} // namespace oclpp::detail
