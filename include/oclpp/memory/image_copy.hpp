#pragma once

#include <oclpp/memory/region_command.hpp>

namespace oclpp {
namespace detail {

struct ImageCopyOp : RegionOp {
    Ref<MemoryHead> dst;
    Dims dst_origin;
};

struct ImageBufferCopyOp : RegionOp {
    Ref<MemoryHead> buffer;
    std::size_t element_size = 1;
    std::size_t buffer_offset = 0;
    bool to_buffer = false;
};

OCLPP_API ImageCopyOp* make_image_copy(const Memory& src, const Memory& dst);
OCLPP_API ImageBufferCopyOp* make_copy_to_buffer(const Memory& image, const Memory& buffer,
                                                 std::size_t element_size);
OCLPP_API ImageBufferCopyOp* make_copy_from_buffer(const Memory& image, const Memory& buffer,
                                                   std::size_t element_size);

} // namespace detail

/// Copies a box to an image of the same format and any kind, or to elsewhere in the same image. It does not
/// block. The default queue is the source's, else the destination's. Throws Error if the boxes overlap.
class [[nodiscard]] ImageCopyCmd : public RegionCommand<ImageCopyCmd, detail::ImageCopyOp> {
public:
    /// Where the box starts in the destination; at its first pixel by default.
    ImageCopyCmd& dst_origin(const Dims& pixel) & {
        op().dst_origin = pixel;
        return *this;
    }
    ImageCopyCmd dst_origin(const Dims& pixel) && { return std::move(dst_origin(pixel)); }

private:
    friend detail::Internals;
    explicit ImageCopyCmd(detail::ImageCopyOp* operation) : RegionCommand(operation) {}
};

/// Copies a box of an image to or from a buffer, in which its rows have no padding. It does not block. The
/// default queue is the image's, else the buffer's.
class [[nodiscard]] ImageBufferCopyCmd : public RegionCommand<ImageBufferCopyCmd, detail::ImageBufferCopyOp> {
public:
    /// The buffer's element at which the pixels start; 0 by default. It must come to a whole number of
    /// pixels.
    ImageBufferCopyCmd& buffer_offset(std::size_t elements) & {
        op().buffer_offset = elements;
        return *this;
    }
    ImageBufferCopyCmd buffer_offset(std::size_t elements) && { return std::move(buffer_offset(elements)); }

private:
    friend detail::Internals;
    explicit ImageBufferCopyCmd(detail::ImageBufferCopyOp* operation) : RegionCommand(operation) {}
};

} // namespace oclpp
