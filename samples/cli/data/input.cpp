#include "data/input.hpp"

#include "base/files.hpp"
#include "base/unicode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <memory>

namespace oclpp::data {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& reason) {
    throw DataError(fmt::format("cannot read {}: {}", name, reason));
}

} // namespace

Input Input::open(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : fmt::format("'{}'", path);
    const std::filesystem::path file = detail::native(path == "-" ? "/dev/stdin" : path);
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error || path == "-") {
        // A pipe has no size, and this also finds the words for a file that can't be read.
        const auto held = std::make_shared<std::string>(detail::read_file(file, max_pipe_bytes));
        Input input = of(*held, name);
        input.read = [held, read = input.read](std::size_t offset, std::span<std::byte> out) {
            read(offset, out);
        };
        return input;
    }
    const auto stream = std::make_shared<std::ifstream>(file, std::ios::binary);
    if (!*stream) {
        refuse(name, std::generic_category().message(errno));
    }
    return {name, size, [stream, name](std::size_t offset, std::span<std::byte> out) {
                errno = 0;
                stream->seekg(static_cast<std::streamoff>(offset));
                if (!stream->read(reinterpret_cast<char*>(out.data()), std::ssize(out))) {
                    refuse(name, errno != 0 ? std::generic_category().message(errno) : "it ends early");
                }
            }};
}

Input Input::of(std::string_view bytes, std::string name) {
    auto read = [all = std::as_bytes(std::span(bytes)), name](std::size_t offset, std::span<std::byte> out) {
        if (offset > all.size() || out.size() > all.size() - offset) {
            refuse(name, "it ends early");
        }
        std::ranges::copy(all.subspan(offset, out.size()), out.begin());
    };
    return {std::move(name), bytes.size(), std::move(read)};
}

std::string Input::bytes(std::size_t offset, std::size_t count) const {
    if (offset > size || count > size - offset) {
        throw DataError(fmt::format("{} is truncated: it has {} bytes, and needs at least {}", name, size,
                                    offset + count));
    }
    std::string result(count, '\0');
    read(offset, std::as_writable_bytes(std::span(result)));
    return result;
}

std::string excerpt(std::string_view bytes) {
    std::size_t length = std::min<std::size_t>(bytes.size(), 60);
    while (length < bytes.size() && length > 56 && (bytes[length] & 0xC0) == 0x80) {
        --length;
    }
    std::string text = detail::repaired_utf8(bytes.substr(0, length));
    std::ranges::replace_if(text, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
    return length < bytes.size() ? text + "..." : text;
}

} // namespace oclpp::data
