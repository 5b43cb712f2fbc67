#include "base/archive.hpp"

#include "base/check.hpp"

#include <array>

namespace oclpp::detail {
namespace {

constexpr auto crc_table = [] {
    std::array<std::uint64_t, 256> table{};
    for (std::uint64_t byte = 0; byte < table.size(); ++byte) {
        std::uint64_t crc = byte;
        for (int bit = 0; bit < 8; ++bit) {
            crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xC96C5795D7870F42U : 0);
        }
        table[byte] = crc;
    }
    return table;
}();

} // namespace

std::uint64_t checksum(std::string_view bytes) {
    std::uint64_t crc = ~std::uint64_t{0};
    for (const char c : bytes) {
        crc = crc_table[(crc ^ static_cast<unsigned char>(c)) & 0xFFU] ^ (crc >> 8U);
    }
    return ~crc;
}

void ArchiveWriter::number(std::uint64_t value) {
    for (unsigned shift = 0; shift < 64; shift += 8) {
        body_ += static_cast<char>(value >> shift);
    }
}

void ArchiveWriter::text(std::string_view bytes) {
    number(bytes.size());
    body_ += bytes;
}

std::string ArchiveWriter::sealed(const ArchiveKind& kind) const {
    ArchiveWriter head;
    head.number(kind.version);
    head.number(body_.size());
    head.number(checksum(body_));
    return cat(kind.magic, head.body_, body_);
}

ArchiveReader::ArchiveReader(std::string_view bytes, const ArchiveKind& kind) : kind_(kind), rest_(bytes) {
    if (!bytes.starts_with(kind.magic)) {
        refuse(CL_INVALID_BINARY, "these bytes are not ", kind.description, " that oclpp saved");
    }
    rest_.remove_prefix(kind.magic.size());
    if (const std::uint64_t version = number(); version == 0 || version > kind.version) {
        refuse(CL_INVALID_BINARY, kind.description, " has format version ", version,
               ", and this oclpp reads up to ", kind.version, "; use a newer oclpp, or save it again");
    }
    const std::uint64_t length = number();
    const std::uint64_t expected = number();
    if (length != rest_.size()) {
        refuse_as(cat("its body has ", rest_.size(), " bytes in place of ", length));
    }
    if (checksum(rest_) != expected) {
        refuse_as("its checksum is wrong");
    }
}

std::uint64_t ArchiveReader::number(std::uint64_t limit) {
    if (rest_.size() < 8) {
        refuse_as("it ends too early");
    }
    std::uint64_t value = 0;
    for (unsigned i = 0; i < 8; ++i) {
        value |= std::uint64_t{static_cast<unsigned char>(rest_[i])} << (8 * i);
    }
    rest_.remove_prefix(8);
    if (value > limit) {
        refuse_as(cat("it holds ", value, " where at most ", limit, " can be"));
    }
    return value;
}

std::string_view ArchiveReader::text() {
    const std::uint64_t length = number();
    if (length > rest_.size()) {
        refuse_as("it ends too early");
    }
    return std::exchange(rest_, rest_.substr(length)).substr(0, length);
}

void ArchiveReader::refuse_as(const std::string& cause) const {
    refuse(CL_INVALID_BINARY, kind_.description, " is damaged: ", cause, "; build it from source again");
}

} // namespace oclpp::detail
