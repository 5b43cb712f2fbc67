#include "arguments/device_array.hpp"

#include "arguments/source.hpp"
#include "data/scalars.hpp"
#include "results/progress.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace oclpp::cli {
namespace {

std::size_t numbers_per_element(const ElementType& type) {
    return type.scalar == Scalar::other ? type.size : type.width;
}

/// What blocks are made of, in bytes: a pixel of a line, else a row.
std::size_t granule_of(const DeviceArray& array) {
    return array.type.size * (array.layout && array.layout->extent.rank() > 1 ? array.layout->extent[0] : 1);
}

/// Calls `move(origin, region, bytes)` for the boxes that make up a block of an image.
template <class Bytes, class Move>
void for_each_box(const DeviceArray& array, std::size_t offset, Bytes block, Move move) {
    const Dims extent = array.image.extent();
    const std::size_t granule = granule_of(array);
    while (!block.empty()) {
        const std::size_t first = offset / granule;
        std::size_t count = block.size() / granule;
        if (extent.rank() == 1) {
            move(Dims(first), Dims(count), block);
        } else if (extent.rank() == 2) {
            move(Dims(0, first), Dims(extent[0], count), block);
        } else {
            count = std::min(count, extent[1] - (first % extent[1]));
            move(Dims(0, first % extent[1], first / extent[1]), Dims(extent[0], count, 1),
                 block.first(count * granule));
        }
        offset += count * granule;
        block = block.subspan(count * granule);
    }
}

Image<> make_image(const Queue& queue, const ImageLayout& layout, std::size_t bytes) {
    auto builder = Image<>::builder().queue(queue).format(layout.format).dims(layout.extent);
    const Dims& extent = layout.extent;
    if (layout.kind == ImageKind::image1d_array) {
        builder.dims(extent[0]).layers(extent[1]);
    } else if (layout.kind == ImageKind::image2d_array) {
        builder.dims({extent[0], extent[1]}).layers(extent[2]);
    } else if (layout.kind == ImageKind::image1d_buffer) {
        builder.buffer(Buffer<std::byte>::with_capacity(queue, bytes, {}));
    }
    return builder.build({});
}

} // namespace

DeviceArray DeviceArray::alike(std::string new_name) const {
    return {std::move(new_name), type, shape, white, layout};
}

std::size_t DeviceArray::len() const {
    return data::Array{name, Scalar::u8, shape, {}}.count() / numbers_per_element(type);
}

data::Shape DeviceArray::element_shape() const {
    if (layout) {
        return shape_of(layout->extent);
    }
    data::Shape elements = shape;
    if (numbers_per_element(type) > 1) {
        elements.back() /= numbers_per_element(type);
        elements.resize(elements.size() - (elements.size() > 1 && elements.back() == 1 ? 1 : 0));
    }
    return elements;
}

std::size_t DeviceArray::size_bytes(const Device& device) const {
    if (len() > device.max_alloc_bytes() / type.size) {
        throw Error(
            CL_INVALID_BUFFER_SIZE,
            fmt::format("{}: {} elements of {} bytes are above the limit of {} bytes that device '{}' has "
                        "for one allocation",
                        name, len(), type.size, device.max_alloc_bytes(), device.name()));
    }
    return len() * type.size;
}

void DeviceArray::allocate(const Queue& queue) {
    const std::size_t total = size_bytes(queue.device());
    data::Array source = std::exchange(contents, {});
    if (layout) {
        image = make_image(queue, *layout, total);
    } else {
        buffer = Buffer<std::byte>::with_capacity(queue, total, {});
    }
    if (!source.read && !layout) {
        buffer.fill({}).enq({});
        return;
    }
    if (!source.read) {
        source = {
            name, Scalar::u8, {total}, [](std::span<std::byte> out) { std::ranges::fill(out, std::byte{}); }};
    }
    Progress progress("loading " + name, total);
    data::for_each_block(
        source, granule_of(*this), [&](std::size_t offset, std::span<const std::byte> block) {
            if (layout) {
                for_each_box(*this, offset, block, [&](const Dims& origin, const Dims& region, auto box) {
                    image.write(box).origin(origin).region(region).enq({});
                });
            } else {
                // A write of all of it would make the poison in a captured buffer count as written.
                const std::size_t head = has_any(queue.context().checks(), Checks::uninitialized) ? 1 : 0;
                buffer.write(block.first(head)).offset(offset).enq({});
                buffer.write(block.subspan(head)).offset(offset + head).enq({});
            }
            progress.advance(block.size());
        });
}

data::Array DeviceArray::bytes() const {
    data::Array array{name, type.scalar == Scalar::other ? Scalar::u8 : type.scalar, shape, {}, white};
    if (type.width == 3) {
        array.shape.back() = array.shape.back() / 3 * 4;
    }
    array.read = data::in_blocks(
        array.size_bytes(), granule_of(*this),
        [self = *this](std::size_t offset, std::span<std::byte> block) {
            if (self.layout) {
                for_each_box(self, offset, block, [&](const Dims& origin, const Dims& region, auto box) {
                    self.image.read(box).origin(origin).region(region).enq({});
                });
            } else {
                self.buffer.read(block).offset(offset).enq({});
            }
        });
    return array;
}

data::Array DeviceArray::numbers() const {
    return type.width == 3 ? data::unpadded(bytes()) : bytes();
}

void DeviceArray::copy_to(const DeviceArray& other) const {
    if (layout) {
        image.copy(other.image).enq({});
    } else {
        buffer.copy(other.buffer).enq({});
    }
}

void check_room(const Device& device, std::initializer_list<const DeviceArrays*> groups) {
    std::size_t total = 0;
    for (const DeviceArrays* arrays : groups) {
        for (const auto& [name, array] : *arrays) {
            total += array.size_bytes(device);
        }
    }
    if (total > device.global_mem_bytes()) {
        throw Error(
            CL_MEM_OBJECT_ALLOCATION_FAILURE,
            fmt::format("the buffers and images take {} bytes, above the limit of {} that device '{}' has",
                        total, device.global_mem_bytes(), device.name()));
    }
}

} // namespace oclpp::cli
