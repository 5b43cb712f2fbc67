#include "data/input.hpp"

#include <oclpp/base/encoding.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>

namespace oclpp::data {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& reason) {
    throw DataError(fmt::format("cannot read {}: {}", name, reason));
}

/// A pipe has no size, so its bytes are held in memory.
Input read_to_end(std::istream& stream, const std::string& name) {
    const auto contents = std::make_shared<std::string>();
    for (std::array<char, 16384> block{}; stream && contents->size() <= Input::max_pipe_bytes;) {
        contents->append(block.data(),
                         static_cast<std::size_t>(stream.read(block.data(), block.size()).gcount()));
    }
    if (!stream.eof()) {
        refuse(name, stream
                         ? fmt::format("it is larger than the limit of {} MiB", Input::max_pipe_bytes >> 20U)
                         : std::generic_category().message(errno));
    }
    Input input = Input::of(*contents, name);
    input.read = [contents, read = input.read](std::size_t offset, std::span<std::byte> out) {
        read(offset, out);
    };
    return input;
}

} // namespace

Input Input::open(const std::string& path) {
    const std::string name = path == "-" ? "standard input" : fmt::format("'{}'", path);
    const auto stream = std::make_shared<std::ifstream>(path == "-" ? "/dev/stdin" : path, std::ios::binary);
    if (!*stream) {
        refuse(name, std::generic_category().message(errno));
    }
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error || path == "-") {
        return read_to_end(*stream, name);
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
    std::string text = repaired_utf8(bytes.substr(0, length));
    std::ranges::replace_if(text, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
    return length < bytes.size() ? text + "..." : text;
}

} // namespace oclpp::data
