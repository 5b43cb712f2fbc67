#pragma once

#include "program/source/macros.hpp"

namespace oclpp::detail {

/// The "file" or <file> that `text` starts with, delimiters and all; empty if there is none.
std::string_view header_name(std::string_view text);

/// The macro that tells the compiler which of a name's definitions is in force, by its `Macro::number`.
std::string marker_of(std::string_view name);

/// One way in which `#include TOKENS` may come out.
struct IncludeChoice {
    /// As `header_name` gives it.
    std::string header;
    /// For `#if`: true exactly if the macros have the meanings that lead there.
    std::string condition;
};

/// All the ways, up to a limit. A name that the program doesn't define is taken for no macro, and the
/// conditions check that. Adds to `marked` the names whose markers the conditions use.
std::vector<IncludeChoice> include_choices(const Macros& macros, std::string_view tokens,
                                           std::set<std::string>& marked);

} // namespace oclpp::detail
