#pragma once

#include "data/array.hpp"

#include <oclpp/memory/buffer.hpp>
#include <oclpp/memory/image.hpp>

#include <map>

namespace oclpp::cli {

/// What an image is, besides its numbers.
struct ImageLayout {
    ImageKind kind = ImageKind::image2d;
    ImageFormat format;
    /// With an array's layers as the last dimension.
    Dims extent;
};

/// A buffer or an image, with the type and the shape that a file of it has. It is described first, so that
/// all of a run's memory can be checked, and then allocated.
struct DeviceArray {
    /// One of the same type and shape, without memory or contents.
    [[nodiscard]] DeviceArray alike(std::string new_name) const;
    /// The number of elements or pixels.
    [[nodiscard]] std::size_t len() const;
    /// `shape`, counted in elements or pixels.
    [[nodiscard]] data::Shape element_shape() const;
    /// Throws Error if the size is above the device's limit.
    [[nodiscard]] std::size_t size_bytes(const Device& device) const;

    /// Allocates it, and fills it from `contents`, or with zeros. Goes a block at a time.
    void allocate(const Queue& queue);
    /// Its numbers; for structs, their bytes. They come from the device as they are read.
    [[nodiscard]] data::Array numbers() const;
    /// Likewise, with the padding of 3-vectors.
    [[nodiscard]] data::Array bytes() const;
    /// Enqueues a copy into one that is alike.
    void copy_to(const DeviceArray& other) const;

    std::string name;
    /// Of an element, or a pixel.
    ElementType type;
    /// Counts the components of vectors, and the bytes of structs.
    data::Shape shape;
    /// If the numbers come from a picture, its number for white. Else 0.
    unsigned white = 0;
    std::optional<ImageLayout> layout = {};
    /// What `allocate` uploads, laid out as on the device. It has no reader after that, or for zeros.
    data::Array contents = {};
    Buffer<std::byte> buffer = {};
    Image<> image = {};
};

using DeviceArrays = std::map<std::string, DeviceArray>;

/// Throws Error if the arrays are above the device's limits, alone or together.
void check_room(const Device& device, std::initializer_list<const DeviceArrays*> groups);

} // namespace oclpp::cli
