#pragma once

// The container of everything that the library stores: 8 bytes that name the kind, then, as 64-bit
// little-endian numbers, the format's version, the length of the body and the body's CRC-64, then the body.
// A body is a sequence of such numbers, and of byte strings that each follow their length.

#include <cstdint>
#include <string>
#include <string_view>

namespace oclpp::detail {

/// CRC-64/XZ.
std::uint64_t checksum(std::string_view bytes);

struct ArchiveKind {
    std::string_view magic;
    /// The newest version, which is the one written.
    std::uint64_t version;
    /// For messages: "a program binary".
    std::string_view description;
};

class ArchiveWriter {
public:
    void number(std::uint64_t value);
    void text(std::string_view bytes);
    [[nodiscard]] std::string sealed(const ArchiveKind& kind) const;

private:
    std::string body_;
};

/// Every function throws Error, naming the cause, if the bytes are not whole.
class ArchiveReader {
public:
    ArchiveReader(std::string_view bytes, const ArchiveKind& kind);

    /// A number that is at most `limit`.
    std::uint64_t number(std::uint64_t limit = UINT64_MAX);
    /// The number of items that follow.
    std::size_t count() { return number(rest_.size() / 8); }
    std::string_view text();
    [[nodiscard]] bool at_end() const noexcept { return rest_.empty(); }

private:
    [[noreturn]] void refuse_as(const std::string& cause) const;

    ArchiveKind kind_;
    std::string_view rest_;
};

} // namespace oclpp::detail
