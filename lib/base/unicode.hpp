#pragma once

#include <oclpp/base/config.hpp>

#include <string>
#include <string_view>

namespace oclpp::detail {

/// `text` as valid UTF-8: bytes that are part of no UTF-8 sequence are read as Latin-1.
OCLPP_API std::string repaired_utf8(std::string_view text);

/// A text file's bytes as UTF-8 with no byte-order mark and with "\n" for every line end. It reads UTF-8,
/// Latin-1, UTF-16 and UTF-32. Throws Error, naming `name`, if the bytes are not text.
OCLPP_API std::string decode_text(std::string_view bytes, std::string_view name);

} // namespace oclpp::detail
