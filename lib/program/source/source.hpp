#pragma once

#include <oclpp/program/program.hpp>

#include <optional>

namespace oclpp::detail {

struct SourcePiece {
    /// A file's path, or the name of `text`.
    std::string name;
    std::optional<std::string> text;
};

/// What a ProgramBuilder was told.
struct ProgramSpec {
    std::vector<SourcePiece> pieces = {};
    std::vector<std::string> include_dirs = {};
    std::vector<std::pair<std::string, std::string>> defines = {};
    std::vector<std::string> options = {};
    /// Texts that `#include` finds by their names.
    std::vector<std::pair<std::string, std::string>> headers = {};
    std::optional<std::string> binary = {};
    /// A SPIR-V module, or its file.
    std::optional<SourcePiece> il = {};
    std::vector<SpecConstant> constants = {};
    /// Empty for all those of the context.
    std::vector<Device> devices = {};
    bool cache = true;
    bool keep_in_context = false;
    /// Files go by the names that include them, not by their paths, so the text is the same wherever they
    /// lie.
    bool portable = false;
    /// The text will be a part of other programs, so `#pragma once` has to hold between it and other such
    /// texts.
    bool embedded = false;
};

/// What `builder` was told. Throws Error if one of its macros is malformed.
ProgramSpec checked_spec(const ProgramBuilder& builder);

/// A program's sources as the one text that the driver gets, with its includes in place.
struct Source {
    struct Origin {
        std::size_t file;
        std::size_t line;
    };

    std::string text = {};
    /// For the driver: the user's options, less the include folders.
    std::string options = {};
    std::vector<std::string> files = {};
    /// Where each line of `text` came from.
    std::vector<Origin> origins = {};
    /// The paths of the files that were read.
    std::vector<std::string> inputs = {};
    /// Why includes became an `#error`, each after its file and line.
    std::vector<std::string> unresolved = {};
    /// The driver may read files that are not in `text`, so nothing can be concluded from it.
    bool opaque = false;
};

/// Throws Error if a source named in `spec` can't be read, or a limit is passed. An include that can't be
/// resolved becomes an `#error`, since it may be in a branch that the compiler doesn't take.
Source expand_source(const ProgramSpec& spec);

/// `source.text`, with line numbers that count from its own start, for a driver that quotes lines by their
/// number. Each file's name then tells how far off they are.
std::string numbered_by_position(const Source& source);

/// A driver's build log, with positions in `source.text` turned into the user's files and lines.
std::string map_log(std::string_view log, const Source& source);

} // namespace oclpp::detail
