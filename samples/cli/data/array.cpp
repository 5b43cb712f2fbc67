#include "data/array.hpp"

#include "data/scalars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace oclpp::data {
namespace {

std::size_t block_bytes(std::size_t granule) {
    constexpr std::size_t usual = std::size_t{4} << 20U;
    return granule == 0 ? usual : std::max(granule, usual / granule * granule);
}

/// `result` times the lengths of all axes. It checks for overflow even if one of them is 0.
std::size_t product(const Array& array, std::size_t result) {
    for (const std::size_t len : array.shape) {
        if (len != 0 && result > static_cast<std::size_t>(std::numeric_limits<std::ptrdiff_t>::max()) / len) {
            throw DataError(fmt::format("{}: the shape {} is above the limit of any memory", array.name,
                                        tuple_text(array.shape)));
        }
        result *= std::max<std::size_t>(len, 1);
    }
    return std::ranges::count(array.shape, 0U) == 0 ? result : 0;
}

/// Turns each group of `from` numbers into one of `to`, which keeps the first three and ends in `tail`.
Array regrouped(Array array, std::size_t from, std::size_t to, std::vector<std::byte> tail) {
    const std::size_t size = size_of(array.scalar);
    array.shape.back() = array.shape.back() / from * to;
    array.read =
        in_blocks(array.size_bytes(), to * size,
                  [=, read = std::move(array.read), tail = std::move(tail),
                   source = std::vector<std::byte>()](std::size_t, std::span<std::byte> out) mutable {
                      source.resize(out.size() / to * from);
                      read(source);
                      std::byte* next = out.data();
                      for (std::size_t at = 0; at < source.size(); at += from * size) {
                          next = std::ranges::copy(tail, std::copy_n(&source[at], 3 * size, next)).out;
                      }
                  });
    return array;
}

} // namespace

std::size_t Array::count() const {
    return product(*this, 1);
}

std::size_t Array::size_bytes() const {
    return product(*this, size_of(scalar));
}

std::string tuple_text(const Shape& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string place_text(const Shape& shape, std::size_t index) {
    Shape place = shape;
    for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
        place[axis] = index % shape[axis];
    }
    return fmt::format("[{}]", fmt::join(place, ", "));
}

Reader in_blocks(std::size_t total, std::size_t granule,
                 std::function<void(std::size_t, std::span<std::byte>)> fetch) {
    return [total, most = block_bytes(granule), fetch = std::move(fetch), block = std::vector<std::byte>(),
            used = std::size_t{0}, fetched = std::size_t{0}](std::span<std::byte> out) mutable {
        if (out.size() > total - fetched + block.size() - used) {
            throw std::logic_error("an array was read past its end");
        }
        while (!out.empty()) {
            const std::size_t next = std::min(most, total - fetched);
            std::size_t given = 0;
            if (used < block.size()) {
                given = std::min(out.size(), block.size() - used);
                std::copy_n(&block[used], given, out.data());
                used += given;
            } else if (out.size() >= next) {
                fetch(fetched, out.first(next));
                fetched += given = next;
            } else {
                block.resize(next);
                fetch(fetched, block);
                fetched += next;
                used = 0;
            }
            out = out.subspan(given);
        }
    };
}

void for_each_block(const Array& array, std::size_t granule,
                    const std::function<void(std::size_t, std::span<const std::byte>)>& take) {
    const std::size_t total = array.size_bytes();
    std::vector<std::byte> block(std::min(total, block_bytes(granule)));
    for (std::size_t offset = 0; offset < total; offset += block.size()) {
        block.resize(std::min(block.size(), total - offset));
        array.read(block);
        take(offset, block);
    }
}

void write_raw(const Array& array, const Sink& sink) {
    for_each_block(array, 1, [&](std::size_t, std::span<const std::byte> block) {
        sink({reinterpret_cast<const char*>(block.data()), block.size()});
    });
}

Reader reader_of(std::span<const std::byte> bytes) {
    return in_blocks(bytes.size(), 1, [bytes](std::size_t offset, std::span<std::byte> out) {
        std::copy_n(&bytes[offset], out.size(), out.data());
    });
}

Array padded(Array array, double fourth) {
    std::vector<std::byte> tail(size_of(array.scalar));
    with_scalar(array.scalar, [&]<class T>(T) { store(T(static_cast<Plain<T>>(fourth)), tail.data()); });
    return regrouped(std::move(array), 3, 4, std::move(tail));
}

Array unpadded(Array array) {
    return regrouped(std::move(array), 4, 3, {});
}

} // namespace oclpp::data
