#pragma once

#include "base/archive.hpp"
#include "fuzz.hpp"

#include <oclpp/base/error.hpp>

namespace oclpp::fuzz {

/// `bytes` with the length and checksum in its head made right, so that a change reaches the reader behind
/// them.
inline std::string resealed(std::string_view bytes) {
    constexpr std::size_t head = 32;
    std::string sealed(bytes);
    if (bytes.size() >= head) {
        const std::uint64_t sum = detail::checksum(bytes.substr(head));
        for (std::size_t i = 0; i < 8; ++i) {
            sealed[16 + i] = static_cast<char>((bytes.size() - head) >> (8 * i));
            sealed[24 + i] = static_cast<char>(sum >> (8 * i));
        }
    }
    return sealed;
}

/// `rewrite` reads an archive and writes it again.
inline void try_archive(std::string_view bytes, std::string (*rewrite)(std::string_view)) {
    const auto rewritten = [&](std::string_view archive) {
        try {
            return rewrite(archive);
        } catch (const Error&) {
            return std::string();
        }
    };
    const std::string sealed = resealed(bytes);
    expect(sealed == bytes || rewritten(bytes).empty(), "a wrong length or checksum is refused");
    const std::string again = rewritten(sealed);
    expect(again.empty() || rewritten(again) == again, "what was read is written and read again whole");
}

} // namespace oclpp::fuzz
