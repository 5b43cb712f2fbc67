#include "data/file.hpp"

#include "data/npy.hpp"
#include "data/png.hpp"
#include "data/scalars.hpp"
#include "data/text.hpp"

#include <fmt/core.h>

namespace oclpp::data {
namespace {

std::optional<Format> format_of(std::string_view path) {
    // In the order of Format.
    constexpr std::array extensions{".npy", ".bin", ".png", ".csv", ".tsv", ".txt"};
    for (std::size_t i = 0; i < extensions.size(); ++i) {
        if (lowered(path).ends_with(extensions.at(i))) {
            return static_cast<Format>(i);
        }
    }
    return path == "-" ? std::optional(Format::txt) : std::nullopt;
}

Array read_raw(const Input& input, Scalar scalar) {
    const std::size_t size = size_of(scalar);
    if (input.size % size != 0) {
        throw DataError(fmt::format("{} has {} bytes, which is no whole number of {}s of {} bytes",
                                    input.name, input.size, name_of(scalar), size));
    }
    return {input.name, scalar, {input.size / size}, in_blocks(input.size, size, input.read)};
}

} // namespace

std::optional<FileName> FileName::parse(const std::string& text) {
    if (const auto format = format_of(text)) {
        return FileName{text, *format, {}};
    }
    for (std::size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
        const auto format = format_of(std::string_view(text).substr(0, colon));
        if (format && (is_table(*format) || (*format == Format::png && text.substr(colon) == ":index"))) {
            return FileName{text.substr(0, colon), *format, text.substr(colon + 1)};
        }
    }
    return std::nullopt;
}

Array open_array(const FileName& file, const Wanted& wanted, const Notes& notes) {
    const Input input = Input::open(file.path);
    switch (file.format) {
    case Format::npy: return read_npy(input);
    case Format::bin: return read_raw(input, wanted.scalar);
    case Format::png:
        return file.part.empty() ? read_png(input, wanted.width, notes) : read_png_indices(input);
    default: return read_table(input, {wanted.scalar, file.part, wanted.width, wanted.hints}, notes);
    }
}

OutputFile write_array(Array array, const FileName& file, const Notes& notes) {
    OutputFile output(file.path);
    const Sink sink = [&](std::string_view bytes) { output.write(bytes); };
    const std::size_t columns = array.shape.size() > 1 ? array.shape.back() : 1;
    switch (file.format) {
    case Format::npy: write_npy(array, sink); break;
    case Format::bin: write_raw(array, sink); break;
    case Format::png: write_png(std::move(array), sink, notes); break;
    case Format::csv: write_table(array, columns, ',', sink); break;
    case Format::tsv: write_table(array, columns, '\t', sink); break;
    case Format::txt: write_table(array, columns, spaces, sink); break;
    }
    output.close();
    return output;
}

} // namespace oclpp::data
