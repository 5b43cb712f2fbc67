#include "program/cache.hpp"
#include "program/cache_store.hpp"
#include "program/compile.hpp"
#include "program/lexer.hpp"
#include "program/saved_program.hpp"
#include "runtime/quirks.hpp"

#include <algorithm>

namespace oclpp {
using namespace detail;
namespace {

void check_defines(const ProgramSpec& spec) {
    for (const auto& [name, value] : spec.defines) {
        const std::string_view word = leading_word(name);
        const std::string_view rest = std::string_view(name).substr(word.size());
        if (word.empty() || is_digit(word.front()) || contains(name, "\n") ||
            !(rest.empty() || (rest.starts_with('(') && rest.ends_with(')')))) {
            refuse(CL_INVALID_BUILD_OPTIONS, '\'', name,
                   "' is no macro name; give the name and the value apart: .define(\"N\", 16)");
        }
        if (trimmed(value).ends_with('\\')) {
            refuse(CL_INVALID_BUILD_OPTIONS, "the value of the macro ", name,
                   " ends in a backslash, which would swallow the next line");
        }
    }
}

Ref<ProgramState> build_program(ContextState& context, const ProgramSpec& spec) {
    if (spec.binary) {
        if (!spec.pieces.empty() || !spec.defines.empty()) {
            refuse(CL_INVALID_VALUE,
                   "a program is built from a binary, or from sources and defines, not from both");
        }
        return load_program(context, *spec.binary);
    }
    if (spec.pieces.empty()) {
        refuse(CL_INVALID_VALUE,
               "a program needs code; give the builder .src(text), .src_file(path) or .binary(bytes)");
    }
    check_defines(spec);
    const Source source = expand_source(spec);
    const bool cached = spec.cache && !source.opaque && cache_enabled() &&
                        quirks::binaries_are_worth_caching(context.devices.front().backend);
    return cached ? compile_through_cache(context, source) : compile(context, source);
}

} // namespace

ProgramBuilder& ProgramBuilder::src(std::string_view text, std::string_view name) & {
    const auto earlier = std::ranges::count_if(
        edit(spec_).pieces, [](const SourcePiece& piece) { return piece.text.has_value(); });
    const std::string numbered = earlier == 0 ? "<src>" : cat("<src ", earlier + 1, '>');
    edit(spec_).pieces.push_back({name.empty() ? numbered : std::string(name), std::string(text)});
    return *this;
}

ProgramBuilder& ProgramBuilder::src_file(const Path& file) & {
    edit(spec_).pieces.push_back({file.string(), std::nullopt});
    return *this;
}

ProgramBuilder& ProgramBuilder::include_dir(const Path& folder) & {
    edit(spec_).include_dirs.push_back(folder.string());
    return *this;
}

ProgramBuilder& ProgramBuilder::define_as(std::string_view name, std::string text) {
    // Comments go and lines are joined, as in a definition in source, so that neither can reach past it.
    std::vector<std::string> lines;
    for (LogicalLine& line : logical_lines(text)) {
        lines.push_back(std::move(line.code));
    }
    text = join(lines, " ");
    std::ranges::replace(text, '\r', ' ');
    std::erase_if(edit(spec_).defines,
                  [&](const auto& old) { return leading_word(old.first) == leading_word(name); });
    edit(spec_).defines.emplace_back(name, std::move(text));
    return *this;
}

ProgramBuilder& ProgramBuilder::option(std::string_view text) & {
    edit(spec_).options.emplace_back(text);
    return *this;
}

ProgramBuilder& ProgramBuilder::binary(std::span<const std::byte> bytes) & {
    edit(spec_).binary.emplace(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return *this;
}

ProgramBuilder& ProgramBuilder::cache(bool use) & {
    edit(spec_).cache = use;
    return *this;
}

Program ProgramBuilder::build(const Context& context, Site site) const {
    return located(
        site, [&] { return Internals::make<Program>(build_program(state_of(context), settings_of(spec_))); });
}

} // namespace oclpp
