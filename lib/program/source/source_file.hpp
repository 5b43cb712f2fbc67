#pragma once

#include "program/source/lexer.hpp"

#include <filesystem>

namespace oclpp::detail {

/// The most bytes and lines of one source file, and of a program with its includes in place.
inline constexpr std::size_t source_limit = std::size_t{64} << 20U;
inline constexpr std::size_t line_limit = 4000000;

/// A decoded source, with what protects it from being included twice.
struct SourceFile {
    /// Throws Error if `bytes` is not text, or is above a limit.
    SourceFile(std::string file_name, std::string_view bytes, std::filesystem::path in_folder);
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;
    ~SourceFile() = default;

    std::string name;
    std::filesystem::path folder;
    std::string text;
    std::vector<LogicalLine> lines;
    std::ptrdiff_t includes;
    /// The macro of an include guard around the whole file, and the line that opens it.
    std::string guard;
    const LogicalLine* guard_line = nullptr;
    /// It has `#pragma once` anywhere, and outside any conditional.
    bool mentions_once = false;
    bool always_once = false;
};

bool opens_conditional(const LogicalLine& line);
bool continues_conditional(const LogicalLine& line);
bool is_pragma_once(const LogicalLine& line);

} // namespace oclpp::detail
