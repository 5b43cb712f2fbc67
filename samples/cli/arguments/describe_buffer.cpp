#include "arguments/describe.hpp"
#include "data/convert.hpp"
#include "data/scalars.hpp"

#include <fmt/core.h>

namespace oclpp::cli {
namespace {

/// A .bin file holds elements just as a device does.
DeviceArray describe_raw(std::string name, const ElementType& type, const Source& source) {
    data::Array bytes = source.open(Scalar::u8, 1);
    if (bytes.count() % type.size != 0) {
        throw data::DataError(
            fmt::format("{} has {} bytes, but an element of '{}' ({}) has {}, which leaves {} over",
                        bytes.name, bytes.count(), name, type.name(), type.size, bytes.count() % type.size));
    }
    data::Shape shape{bytes.count() / type.size};
    if (type.scalar == Scalar::other || type.width > 1) {
        shape.push_back(type.scalar == Scalar::other ? type.size : type.width);
    }
    return {.name = std::move(name), .type = type, .shape = shape, .contents = std::move(bytes)};
}

} // namespace

DeviceArray describe_buffer(std::string name, const ElementType& type, data::Array numbers) {
    // Rows of three don't make 4-vectors, even if the numbers happen to come out even.
    if ((numbers.shape.empty() ? 1 : numbers.shape.back()) % type.width != 0) {
        throw data::DataError(
            fmt::format("{} has the shape {}, but '{}' holds {}, so the last axis must be a "
                        "multiple of {}",
                        numbers.name, data::tuple_text(numbers.shape), name, type.name(), type.width));
    }
    DeviceArray array{std::move(name), type, numbers.shape, numbers.white};
    if (numbers.read) {
        numbers = data::converted(std::move(numbers), type.scalar);
        array.contents = type.width == 3 ? data::padded(std::move(numbers), 0) : std::move(numbers);
    }
    return array;
}

DeviceArray describe_buffer(std::string name, ElementType type, const Source& source) {
    const bool is_untyped = type.size == 0;
    type = is_untyped ? element_type<uchar>() : type;
    if (source.is(data::Format::bin)) {
        return describe_raw(std::move(name), type, source);
    }
    if (type.scalar == Scalar::other) {
        if (source.kind != Source::Kind::zeros) {
            throw UsageError(fmt::format("{}: structs can only be zeros:N or a .bin file", name));
        }
        data::Shape shape = source.shape;
        shape.push_back(type.size);
        return {std::move(name), type, shape};
    }
    data::Array numbers = source.open(type.scalar, type.width);
    if (is_untyped) {
        type = data::type_of(numbers.scalar);
    }
    return describe_buffer(std::move(name), type, std::move(numbers));
}

} // namespace oclpp::cli
