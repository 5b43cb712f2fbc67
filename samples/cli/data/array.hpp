#pragma once

#include <oclpp/base/element.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

namespace oclpp::data {

/// Data that can't be read, converted or written. `what()` names the file, the place and the cause.
struct DataError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The length of each axis, the slowest first, as in NumPy.
using Shape = std::vector<std::size_t>;
/// Fills its argument with the next bytes of something.
using Reader = std::function<void(std::span<std::byte>)>;
/// Takes the next bytes of a file.
using Sink = std::function<void(std::string_view)>;
/// Takes a remark that the user should see.
using Notes = std::function<void(const std::string&)>;

/// Numbers on their way from a file to a device, or back. They are read once, from first to last, so that no
/// step needs to hold them all, and their size can be checked before anything is allocated.
struct Array {
    /// What messages call the array.
    std::string name;
    Scalar scalar = Scalar::u8;
    Shape shape;
    /// Gives the numbers in C order and the host's byte order, with nothing between them.
    Reader read;
    /// If they come from a picture, the file's number for white: 255 or 65535. Else 0.
    unsigned white = 0;

    /// How many numbers and bytes there are. Both throw DataError if the result overflows.
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t size_bytes() const;
};

/// A shape as Python writes a tuple: "(480, 640)", "(3,)".
std::string tuple_text(const Shape& shape);

/// "[2, 17]": where the element of a flat `index` stands.
std::string place_text(const Shape& shape, std::size_t index);

/// Gives the `total` bytes that `fetch(offset, block)` makes. Blocks are asked for in order, and are a few
/// MiB of whole `granule`s.
Reader in_blocks(std::size_t total, std::size_t granule,
                 std::function<void(std::size_t, std::span<std::byte>)> fetch);
/// The other way round: reads all of `array`, and passes it to `take(offset, block)`.
void for_each_block(const Array& array, std::size_t granule,
                    const std::function<void(std::size_t, std::span<const std::byte>)>& take);

/// Reads all of `array`, and passes its bytes on as they are.
void write_raw(const Array& array, const Sink& sink);

/// Gives `bytes`, which must outlive it.
Reader reader_of(std::span<const std::byte> bytes);
/// Gives `numbers`, and keeps them alive.
template <class T>
Reader reader_owning(const std::shared_ptr<std::vector<T>>& numbers) {
    return [numbers, read = reader_of(std::as_bytes(std::span(*numbers)))](std::span<std::byte> out) {
        read(out);
    };
}

/// Puts `fourth` after every three numbers, as 3-vectors and RGB pixels are on a device. The last axis must
/// be a multiple of three.
Array padded(Array array, double fourth);
/// Drops every fourth number.
Array unpadded(Array array);

} // namespace oclpp::data
