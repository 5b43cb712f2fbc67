#include "data/npy.hpp"

#include "data/npy_header.hpp"
#include "data/scalars.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace oclpp::data {
namespace {

/// Calls `visit` with `size`, a power of two up to 16, as a constant.
template <std::size_t Size = 16, class Visit>
void with_size(std::size_t size, Visit visit) {
    if (size == Size) {
        visit(std::integral_constant<std::size_t, Size>());
    } else if constexpr (Size > 1) {
        with_size<Size / 2>(size, visit);
    }
}

void swap_bytes(std::span<std::byte> bytes, std::size_t number_size) {
    with_size(number_size, [&](auto size) {
        for (std::size_t at = 0; at < bytes.size(); at += size) {
            std::reverse(&bytes[at], &bytes[at] + size);
        }
    });
}

/// Counts in C order through all axes but the first, and keeps that item's place in Fortran order.
class Odometer {
public:
    Odometer(const Shape& shape, std::size_t start) {
        std::size_t stride = shape[0];
        for (std::size_t axis = 1; axis < shape.size(); stride *= shape[axis++]) {
            wheels_.insert(wheels_.begin(), {shape[axis], stride, 0});
        }
        for (Wheel& wheel : wheels_) {
            wheel.at = start % wheel.len;
            start /= wheel.len;
            place_ += wheel.at * wheel.stride;
        }
    }

    [[nodiscard]] std::size_t place() const { return place_; }

    void advance() {
        for (Wheel& wheel : wheels_) {
            place_ += wheel.stride;
            if (++wheel.at < wheel.len) {
                return;
            }
            place_ -= wheel.len * wheel.stride;
            wheel.at = 0;
        }
    }

private:
    struct Wheel {
        std::size_t len;
        std::size_t stride;
        std::size_t at;
    };
    /// The fastest first.
    std::vector<Wheel> wheels_;
    std::size_t place_ = 0;
};

/// Fills `out` with the items from `first` on in C order, out of all of them in Fortran order.
template <std::size_t Size>
void gather(std::string_view all, const Shape& shape, std::size_t first, std::span<std::byte> out) {
    // Rows lie side by side in the source, so taking several at once uses more of each cache line.
    constexpr std::size_t band = 8;
    const std::size_t row_len = all.size() / Size / shape[0];
    while (!out.empty()) {
        const std::size_t left = out.size() / Size;
        const std::size_t columns = std::min(row_len - (first % row_len), left);
        const std::size_t rows = columns == row_len ? std::min(band, left / row_len) : 1;
        const char* source = &all[first / row_len * Size];
        Odometer odometer(shape, first % row_len);
        for (std::size_t column = 0; column < columns; ++column, odometer.advance()) {
            for (std::size_t row = 0; row < rows; ++row) {
                std::memcpy(&out[((row * row_len) + column) * Size],
                            source + ((odometer.place() + row) * Size), Size);
            }
        }
        first += rows * columns;
        out = out.subspan(rows * columns * Size);
    }
}

} // namespace

Array read_npy(const Input& input) {
    NpyHeader header = read_npy_header(input);
    Array array{input.name, header.scalar, header.shape, {}};
    if (header.is_complex) {
        array.shape.push_back(2);
    }
    const std::size_t total = array.size_bytes();
    if (const std::size_t present = input.size - header.data_offset; present != total) {
        throw DataError(fmt::format("{} {}: its header claims {} bytes for the shape {}, but {} follow",
                                    input.name,
                                    present < total ? "is truncated" : "holds more than one array", total,
                                    tuple_text(header.shape), present));
    }
    std::erase(header.shape, 1U);
    const std::size_t item_size = size_of(header.scalar) * (header.is_complex ? 2 : 1);
    array.read = in_blocks(
        total, item_size, [=, all = std::string()](std::size_t offset, std::span<std::byte> out) mutable {
            if (header.fortran_order && header.shape.size() > 1) {
                if (all.empty()) {
                    all = input.bytes(header.data_offset, total);
                }
                with_size(item_size, [&](auto size) { gather<size>(all, header.shape, offset / size, out); });
            } else {
                input.read(header.data_offset + offset, out);
            }
            if (header.swapped) {
                swap_bytes(out, size_of(header.scalar));
            }
        });
    return array;
}

void write_npy(const Array& array, const Sink& sink) {
    sink(npy_header_for(array.scalar, array.shape));
    write_raw(array, sink);
}

} // namespace oclpp::data
