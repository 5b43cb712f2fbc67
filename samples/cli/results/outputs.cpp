#include "results/outputs.hpp"

#include "data/png.hpp"
#include "options.hpp"
#include "results/progress.hpp"
#include "results/standard_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace oclpp::cli {
namespace {

bool same_place(const std::string& a, const std::string& b) {
    namespace fs = std::filesystem;
    return fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), standard_output()) != text.size() ||
        std::fflush(standard_output()) != 0) {
        throw std::runtime_error("cannot write to standard output");
    }
}

} // namespace

void Outputs::add(const std::string& name, const std::string& place) {
    const auto file = data::FileName::parse(place);
    if (!file || file->path != place) {
        throw UsageError(fmt::format("--out: '{}' is neither - nor a file that ends in {}", place,
                                     data::known_extensions));
    }
    if (place != "-") {
        if (replaces(place)) {
            throw UsageError(fmt::format("--out: '{}' is given twice", place));
        }
        data::OutputFile::check(place);
    }
    outputs_.push_back({name, *file});
}

bool Outputs::wants(const std::string& name) const {
    return std::ranges::count(outputs_, name, &Output::name) != 0;
}

bool Outputs::replaces(const std::string& path) const {
    return path != "-" && std::ranges::any_of(outputs_, [&](const Output& output) {
               return same_place(output.file.path, path);
           });
}

std::FILE* Outputs::report_stream() const {
    return std::ranges::any_of(outputs_, [](const Output& output) { return output.file.path == "-"; })
               ? stderr
               : standard_output();
}

void Outputs::check(const DeviceArray& array) const {
    for (const auto& [name, file] : outputs_) {
        if (name == array.name && array.type.scalar == Scalar::other && file.format != data::Format::bin) {
            throw UsageError(fmt::format("--out {}: structs can only be saved as .bin", name));
        }
        if (name == array.name && file.format == data::Format::png) {
            // A list of vectors has two axes, but is no grey picture.
            if (array.shape.size() < (array.type.width > 1 ? 3 : 2)) {
                throw UsageError(
                    fmt::format("--out {}: a PNG needs a width and a height, as in zeros:640x480, and "
                                "this has only a length",
                                name));
            }
            data::check_png_shape(array.shape, name);
        }
    }
}

void Outputs::write(const DeviceArrays& arrays) const {
    std::vector<data::OutputFile> written;
    for (const auto& [name, file] : outputs_) {
        const DeviceArray& array = arrays.at(name);
        check(array);
        data::Array numbers = file.format == data::Format::bin ? array.bytes() : array.numbers();
        if (file.path == "-") {
            data::write_table(numbers, array.type.width, data::spaces, print);
            continue;
        }
        if (data::is_table(file.format) && numbers.shape.size() == 1 && array.type.width > 1) {
            numbers.shape = {array.len(), array.type.width};
        }
        Progress progress("writing " + file.path, numbers.size_bytes());
        numbers.read = [&progress, read = std::move(numbers.read)](std::span<std::byte> out) {
            read(out);
            progress.advance(out.size());
        };
        written.push_back(data::write_array(std::move(numbers), file, note));
    }
    std::ranges::for_each(written, &data::OutputFile::commit);
}

} // namespace oclpp::cli
