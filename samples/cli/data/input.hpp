#pragma once

#include "data/array.hpp"

namespace oclpp::data {

/// The bytes of a file, or of memory. Copies share them.
struct Input {
    /// The most that is taken from a pipe, whose bytes have to be held in memory.
    static constexpr std::size_t max_pipe_bytes = std::size_t{4} << 30U;

    /// "-" is standard input. Throws DataError, with the system's reason.
    static Input open(const std::string& path);
    /// `bytes` must outlive it.
    static Input of(std::string_view bytes, std::string name);

    /// Reads `count` bytes. Throws DataError if the file ends before them.
    [[nodiscard]] std::string bytes(std::size_t offset, std::size_t count) const;

    /// What messages call the input: a path in quotes, or "standard input".
    std::string name;
    std::size_t size = 0;
    std::function<void(std::size_t offset, std::span<std::byte>)> read;
};

/// Bytes of a file as they can stand in a message: valid UTF-8, short, and without control characters.
std::string excerpt(std::string_view bytes);

} // namespace oclpp::data
