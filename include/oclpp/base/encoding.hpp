#pragma once

#include <oclpp/base/config.hpp>

#include <string>
#include <string_view>

namespace oclpp {

/// `bytes` as valid UTF-8: those that are a part of no UTF-8 sequence are read as Latin-1.
[[nodiscard]] OCLPP_API std::string repaired_utf8(std::string_view bytes);

/// A text file's bytes as oclpp reads a source: UTF-8 with no byte-order mark, and with "\n" for every line
/// end. It takes UTF-8, Latin-1, UTF-16 and UTF-32. Throws Error, naming `name`, if the bytes are not text.
[[nodiscard]] OCLPP_API std::string decode_text(std::string_view bytes, std::string_view name);

/// `word` as a POSIX shell reads it back: in single quotes, unless it needs none.
[[nodiscard]] OCLPP_API std::string quoted_for_shell(std::string_view word);

} // namespace oclpp
