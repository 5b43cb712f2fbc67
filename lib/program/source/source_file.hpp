#pragma once

#include "program/source/lexer.hpp"
#include "program/source/source.hpp"

#include <deque>
#include <filesystem>
#include <map>

namespace oclpp::detail {

/// The most bytes and lines of one source file, and of a program with its includes in place.
inline constexpr std::size_t source_limit = std::size_t{64} << 20U;
inline constexpr std::size_t line_limit = 4000000;

/// A decoded source.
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
    /// The macro of an include guard around all of it, if there is one.
    std::string guard;
    /// It closes each conditional that it opens, and no other.
    bool is_balanced = true;
};

/// Finds a program's sources and headers, and reads each once.
class SourceFiles {
public:
    /// `folders` are searched for includes.
    SourceFiles(const ProgramSpec& spec, std::vector<std::string> folders);

    const SourceFile& add_text(const std::string& name, std::string_view text);
    /// Throws Error if it can't be read.
    const SourceFile& load(const std::filesystem::path& path, const std::string& short_name);
    /// `written` is "file" or <file>. With `is_next`, only the folders after that of `from` are searched.
    /// Throws Error, naming the folders, if there is no such file.
    const SourceFile& find(std::string_view written, const SourceFile& from, bool is_next = false);

    /// The paths of the files that were read.
    [[nodiscard]] const std::vector<std::string>& inputs() const noexcept { return inputs_; }
    /// Their folders, and then those that are searched.
    [[nodiscard]] std::vector<std::string> all_folders() const;

private:
    std::vector<std::string> folders_;
    bool portable_;
    std::map<std::filesystem::path, SourceFile> files_;
    std::deque<SourceFile> texts_;
    std::map<std::string, const SourceFile*> headers_;
    /// For a file that was found in one of `folders_`, how many of them `#include_next` passes over.
    std::map<const SourceFile*, std::size_t> folders_passed_;
    std::vector<std::string> inputs_;
};

} // namespace oclpp::detail
