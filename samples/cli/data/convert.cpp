#include "data/convert.hpp"

#include "data/scalars.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace oclpp::data {
namespace {

/// Holds every `T` exactly. Going through it takes 3 conversions for each type, not 11.
template <class T>
using Wide = std::conditional_t<!std::integral<T>, double,
                                std::conditional_t<std::same_as<T, std::uint64_t>, T, std::int64_t>>;

template <class To, class From>
bool narrow(From value, To& result) {
    if constexpr (std::same_as<To, half>) {
        return narrow_to_half(static_cast<double>(value), result);
    } else if constexpr (std::floating_point<To>) {
        result = static_cast<To>(value);
        return (result != 0 || value == 0) && (!std::isinf(result) || std::isinf(value));
    } else if constexpr (std::integral<From>) {
        result = static_cast<To>(value);
        return std::in_range<To>(value);
    } else {
        // One past the largest is a power of two, and so exact, which the largest itself may not be.
        constexpr double end = 2 * static_cast<double>(To{1} << (std::numeric_limits<To>::digits - 1));
        const bool inside = value >= static_cast<double>(std::numeric_limits<To>::min()) && value < end;
        result = inside ? static_cast<To>(value) : To{};
        return inside && static_cast<double>(result) == value;
    }
}

/// Returns how many were stored before one that doesn't fit.
template <class From>
std::size_t narrow_all(const std::vector<From>& values, Scalar to, std::byte* out) {
    return with_scalar(to, [&](auto result) {
        std::size_t i = 0;
        for (; i < values.size() && narrow(values[i], result); ++i) {
            store(result, out, i);
        }
        return i;
    });
}

[[noreturn]] void refuse(const Array& source, Scalar to, std::size_t index, const std::string& value) {
    const auto both_names = [](Scalar scalar) {
        const char* integer = is_signed(scalar) ? "int" : "uint";
        return fmt::format("{} ({}{})", name_of(scalar), is_float(scalar) ? "float" : integer,
                           8 * size_of(scalar));
    };
    throw DataError(fmt::format("{} holds {}, but {} is needed, and the value {} at {} would change",
                                source.name, both_names(source.scalar), both_names(to), value,
                                place_text(source.shape, index)));
}

template <class From>
void convert_block(const Array& source, Scalar to, std::size_t first, std::span<std::byte> out) {
    constexpr std::size_t batch = 4096;
    const std::size_t size = size_of(to);
    std::vector<From> raw;
    std::vector<Wide<From>> wide;
    for (std::size_t done = 0; done < out.size() / size; done += batch) {
        raw.resize(std::min(batch, (out.size() / size) - done));
        source.read(std::as_writable_bytes(std::span(raw)));
        wide.resize(raw.size());
        for (std::size_t i = 0; i < raw.size(); ++i) {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): these are numbers
            wide[i] = static_cast<Wide<From>>(static_cast<Plain<From>>(raw[i]));
        }
        if (const std::size_t good = narrow_all(wide, to, &out[done * size]); good != raw.size()) {
            refuse(source, to, first + done + good, fmt::format("{}", +static_cast<Plain<From>>(raw[good])));
        }
    }
}

Array retyped(Array source, Scalar to) {
    if (source.scalar == to) {
        return source;
    }
    Array result{source.name, to, source.shape, {}, source.white};
    result.read = in_blocks(result.size_bytes(), size_of(to),
                            [source = std::move(source), to](std::size_t offset, std::span<std::byte> out) {
                                with_scalar(source.scalar, [&]<class From>(From) {
                                    convert_block<From>(source, to, offset / size_of(to), out);
                                });
                            });
    return result;
}

} // namespace

bool narrow_to_half(double value, half& result) {
    // Rounding twice is as good as rounding once, if the first step leaves an inexact number odd.
    auto single = static_cast<float>(value);
    if (single != value && std::bit_cast<std::uint32_t>(single) % 2 == 0) {
        single = std::nexttoward(single, value);
    }
    result = half(single);
    const unsigned magnitude = result.bits & 0x7FFFU;
    return (magnitude != 0 || value == 0) && (magnitude != 0x7C00U || std::isinf(value));
}

Array converted(Array array, Scalar to) {
    if (const unsigned white = array.white; white != 0 && !is_float(array.scalar) && is_float(to)) {
        array = transformed(retyped(std::move(array), Scalar::f64),
                            [white](double level) { return level / white; });
    }
    return retyped(std::move(array), to);
}

} // namespace oclpp::data
