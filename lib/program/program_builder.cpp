#include "base/builder_settings.hpp"
#include "base/files.hpp"
#include "program/cache/cache.hpp"
#include "program/cache/kept_programs.hpp"
#include "program/cache/saved_program.hpp"
#include "program/compile.hpp"
#include "program/source/lexer.hpp"
#include "program/source/options.hpp"
#include "program/source/source_file.hpp"
#include "program/source/spirv.hpp"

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

void check_one_kind_of_code(const ProgramSpec& spec) {
    const bool has_source = !spec.pieces.empty() || !spec.defines.empty() || !spec.headers.empty();
    if ((spec.binary && spec.il) || (has_source && (spec.binary || spec.il))) {
        refuse(CL_INVALID_VALUE, "a program is built from ", spec.binary ? "a binary" : "SPIR-V",
               ", or from ", has_source ? "sources and defines" : "SPIR-V", ", not from both");
    }
    if (spec.pieces.empty() && !spec.binary && !spec.il) {
        refuse(CL_INVALID_VALUE, "a program needs code; give the builder .src(text), .src_file(path), "
                                 ".il(spirv) or .binary(bytes)");
    }
    if (!spec.constants.empty() && !spec.il) {
        refuse(CL_INVALID_VALUE, "spec_constant is for SPIR-V; give sources a value with define()");
    }
}

Unit unit_of(const ContextState& context, const ProgramSpec& spec) {
    if (!spec.il) {
        check_defines(spec);
        return {std::make_shared<const Source>(expand_source(spec))};
    }
    return spirv_unit(
        context,
        specialised_spirv(spec.il->text ? *spec.il->text : read_file(native(spec.il->name), source_limit),
                          spec.constants),
        parse_options(spec.options).for_driver);
}

Ref<ProgramState> build_program(ContextState& context, const ProgramSpec& spec) {
    check_one_kind_of_code(spec);
    if (spec.binary) {
        return load_program(context, read_saved(*spec.binary));
    }
    const Unit unit = unit_of(context, spec);
    const auto build_anew = [&] {
        return spec.cache ? build_through_cache(context, unit) : build(context, {{unit}});
    };
    if (!spec.keep_in_context) {
        return build_anew();
    }
    auto& kept = context.whole().attachment<KeptPrograms>();
    Ref<ProgramState> program = kept.find(context, unit);
    if (!program) {
        program = build_anew();
        kept.add(*program);
    }
    return program;
}

} // namespace

ProgramSpec detail::checked_spec(const ProgramBuilder& builder) {
    const ProgramSpec& spec = settings_of(Internals::state(builder));
    check_defines(spec);
    return spec;
}

ProgramBuilder& ProgramBuilder::src(std::string_view text, std::string_view name) & {
    const auto earlier = std::ranges::count_if(
        edit(state_).pieces, [](const SourcePiece& piece) { return piece.text.has_value(); });
    const std::string numbered = earlier == 0 ? "<src>" : cat("<src ", earlier + 1, '>');
    edit(state_).pieces.push_back({name.empty() ? numbered : std::string(name), std::string(text)});
    return *this;
}

ProgramBuilder& ProgramBuilder::src_file(const Path& file) & {
    edit(state_).pieces.push_back({file.string(), std::nullopt});
    return *this;
}

ProgramBuilder& ProgramBuilder::include_dir(const Path& folder) & {
    edit(state_).include_dirs.push_back(folder.string());
    return *this;
}

ProgramBuilder& ProgramBuilder::header(std::string_view name, std::string_view text) & {
    edit(state_).headers.emplace_back(name, text);
    return *this;
}

ProgramBuilder& ProgramBuilder::define_as(std::string_view name, std::string text) {
    // Comments go and lines are joined, as in a definition in source, so that neither can reach past it.
    std::vector<std::string> lines;
    for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at)) {
        text.replace(at, text.compare(at, 2, "\r\n") == 0 ? 2 : 1, "\n");
    }
    for (LogicalLine& line : logical_lines(text)) {
        lines.push_back(std::move(line.code));
    }
    text = join(lines, " ");
    std::erase_if(edit(state_).defines,
                  [&](const auto& old) { return leading_word(old.first) == leading_word(name); });
    edit(state_).defines.emplace_back(name, std::move(text));
    return *this;
}

ProgramBuilder& ProgramBuilder::option(std::string_view text) & {
    edit(state_).options.emplace_back(text);
    return *this;
}

ProgramBuilder& ProgramBuilder::binary(std::span<const std::byte> bytes) & {
    edit(state_).binary.emplace(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return *this;
}

ProgramBuilder& ProgramBuilder::il(std::span<const std::byte> module) & {
    edit(state_).il = {{}, std::string(reinterpret_cast<const char*>(module.data()), module.size())};
    return *this;
}

ProgramBuilder& ProgramBuilder::il_file(const Path& file) & {
    edit(state_).il = {file.string(), std::nullopt};
    return *this;
}

ProgramBuilder& ProgramBuilder::specialise(const SpecConstant& constant) {
    std::erase_if(edit(state_).constants, [&](const SpecConstant& old) { return old.id == constant.id; });
    edit(state_).constants.push_back(constant);
    return *this;
}

ProgramBuilder& ProgramBuilder::devices(const std::vector<Device>& list) & {
    std::ranges::copy(list, std::back_inserter(edit(state_).devices));
    return *this;
}

ProgramBuilder& ProgramBuilder::cache(bool use) & {
    edit(state_).cache = use;
    return *this;
}

ProgramBuilder& ProgramBuilder::keep_in_context() & {
    edit(state_).keep_in_context = true;
    return *this;
}

Program ProgramBuilder::build(const Context& context, Site site) const {
    return located(site, [&] {
        const ProgramSpec& spec = settings_of(state_);
        const Ref<ProgramState> made = build_program(*state_of(context).part(spec.devices), spec);
        made->context->note_made(made->made_at, site);
        return Internals::make<Program>(made);
    });
}

ProgramObject ProgramBuilder::compile(const Context& context, Site site) const {
    return located(site, [&] {
        const ProgramSpec& spec = settings_of(state_);
        check_one_kind_of_code(spec);
        if (spec.binary) {
            refuse(CL_INVALID_VALUE,
                   "a saved binary is a whole program, and cannot be compiled for linking; use build()");
        }
        const Ref<ContextState> target = state_of(context).part(spec.devices);
        return Internals::make<ProgramObject>(detail::compile(*target, unit_of(*target, spec)));
    });
}

} // namespace oclpp
