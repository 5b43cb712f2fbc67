#include "program/arguments/type_probe.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// A type that a name is compared with. A probe answers with a position among these, counted from 1.
struct Candidate {
    enum class Kind : std::uint8_t { same, array, enumeration };

    std::string spelling;
    /// The built-in type's name.
    std::string name;
    Kind kind = Kind::same;
    /// A device may lack it, and then merely naming it is an error.
    std::string_view extension = {};
};

std::vector<Candidate> candidates() {
    std::vector<Candidate> all{{"void", "void"}, {"sampler_t", "sampler_t"}, {"half", "half"}};
    for (unsigned scalar = 0; scalar < static_cast<unsigned>(Scalar::other); ++scalar) {
        for (const std::uint8_t width : std::array<std::uint8_t, 6>{1, 2, 3, 4, 8, 16}) {
            const ElementType type{static_cast<Scalar>(scalar), width};
            const std::string name = type.name();
            std::string_view extension = type.scalar == Scalar::f64 ? "cl_khr_fp64" : "";
            extension = type.scalar == Scalar::f16 ? "cl_khr_fp16" : extension;
            // An enumeration is compatible with its integer type but with no other enumeration, which tells
            // them apart.
            all.push_back({name == "int" || name == "uint" ? "enum oclpp_" + name : name, name,
                           Candidate::Kind::same, extension});
            all.push_back({name + "[]", name, Candidate::Kind::array, extension});
        }
    }
    all.insert(all.end(), {{"int", "int", Candidate::Kind::enumeration},
                           {"uint", "uint", Candidate::Kind::enumeration}});
    return all;
}

/// Defines OCLPP_WHICH(T), which gives the position.
std::string comparisons() {
    std::map<std::string_view, std::string> by_extension;
    std::size_t position = 0;
    for (const Candidate& candidate : candidates()) {
        by_extension[candidate.extension] +=
            cat(" __builtin_types_compatible_p(T, ", candidate.spelling, ") ? ", ++position, " :");
    }
    std::string text = "enum oclpp_int { oclpp_minus = -1 };\nenum oclpp_uint { oclpp_plus = 1 };\n";
    for (const std::string_view extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
        text += cat("#ifdef ", extension, "\n#pragma OPENCL EXTENSION ", extension,
                    " : enable\n#define OCLPP_WITH_", extension, "(T)", by_extension[extension],
                    "\n#else\n#define OCLPP_WITH_", extension, "(T)\n#endif\n");
    }
    return cat(text, "#define OCLPP_WHICH(T) (OCLPP_WITH_cl_khr_fp16(T) OCLPP_WITH_cl_khr_fp64(T)",
               by_extension[""], " 0)\n");
}

bool is_image_typedef(const Param& param) {
    return param.kind == ParamKind::image && !is_image_type_name(param.type_name);
}

/// The name to ask about: that of the type, or of an array's elements. Empty if nothing needs to be asked.
std::string unresolved_type_name(const Param& param) {
    const bool is_unresolved = (param.kind == ParamKind::value || param.is_pointer()) &&
                               param.type.size == 0 && param.type_name != "void";
    return is_unresolved
               ? std::string(trimmed(std::string_view(param.type_name).substr(0, param.type_name.find('['))))
               : "";
}

/// The type that a parameter names, as a driver will spell it, if a declaration of the program's gives it a
/// size.
std::string type_declared_for(TokenSpan parameter,
                              const std::map<std::string_view, TokenSpan>& declarations) {
    std::string_view tag;
    while (!parameter.empty()) {
        const Token& token = parameter[0];
        take_group(parameter);
        const auto found = declarations.find(token.text);
        if (is_one_of(token, {"struct", "union", "enum"})) {
            tag = token.text;
        } else if (token == "pipe" || token == "*" || ElementType::named(token.text)) {
            break;
        } else if (found != declarations.end() && !parameter.empty()) {
            const bool has_size = std::ranges::none_of(found->second, [](const Token& word) {
                return word == "void" || word == "pipe" || is_image_type_name(word.text);
            });
            const bool is_there = !token.is_conditional || !found->second[0].is_conditional;
            return has_size && is_there && !token.is_ambiguous ? cat(tag, tag.empty() ? "" : " ", token.text)
                                                               : "";
        }
    }
    return "";
}

/// The typedefs and the tags of a program, each with the last declaration that gives it.
std::map<std::string_view, TokenSpan> declared_types(const Code& code) {
    std::map<std::string_view, TokenSpan> found;
    for (const Definition& declaration : code.declarations()) {
        const bool is_typedef = !declaration.tokens.empty() && declaration.tokens[0] == "typedef";
        for (TokenSpan rest = declaration.tokens; !rest.empty();) {
            const Token& token = rest[0];
            take_group(rest);
            const bool ends_declarator =
                !rest.empty() && is_one_of(rest[0], {";", ",", "[", "__attribute__"});
            if (token.is_name() && ((is_typedef && ends_declarator) || (!rest.empty() && rest[0] == "{"))) {
                found[token.text] = declaration.tokens;
            }
        }
    }
    return found;
}

} // namespace

TypeProbe::TypeProbe(ContextState& context, const Recipe& recipe, const Code& code)
    : context_(context), recipe_(recipe), code_(code) {
    // Linked objects are compiled already, and C++ can't compare types in this way.
    if (recipe.links() || contains(recipe.units.front().source->options, "++")) {
        return;
    }
    const auto declarations = declared_types(code);
    std::set<std::string> types;
    for (const KernelHeading& kernel : code.kernels()) {
        for (const TokenSpan parameter : comma_separated(kernel.parameters)) {
            types.insert(type_declared_for(parameter, declarations));
        }
    }
    types.erase("");
    early_types_.assign(types.begin(), types.end());
    if (!types.empty()) {
        early_ = probe_for(early_types_, true);
    }
}

/// A driver names a type as it was after the preprocessor. A macro of that name came later, and must not
/// count.
std::string TypeProbe::without_macros(const Names& types) const {
    std::string words = join(types, " ") + " unsigned long char sizeof enum";
    for (const Candidate& candidate : candidates()) {
        words += candidate.kind == Candidate::Kind::same ? ' ' + candidate.name : "";
    }
    std::string text;
    for (const std::string& word : split(words, " ")) {
        text += code_.has_macro(word) ? cat("#undef ", word, '\n') : "";
    }
    return text;
}

/// For each type, its size, its position among the candidates, and its alignment.
Probe TypeProbe::probe_for(const Names& types, bool compares) const {
    Names expressions;
    for (const std::string& type : types) {
        expressions.insert(expressions.end(), {cat("sizeof(", type, ')'), cat("OCLPP_WHICH(", type, ')'),
                                               cat("OCLPP_ALIGNMENT(", type, ')')});
    }
    return {cat(without_macros(types), "#ifdef __clang__\n#define OCLPP_ALIGNMENT(T) __alignof__(T)\n",
                compares ? comparisons() : "#define OCLPP_WHICH(T) 0\n",
                "#else\n#define OCLPP_ALIGNMENT(T) 0\n#define OCLPP_WHICH(T) 0\n#endif"),
            expressions, true};
}

void TypeProbe::take_answers(std::size_t unit, const Names& types, const std::vector<cl_ulong>& values) {
    const std::vector<Candidate> known = candidates();
    for (std::size_t i = 0; i < types.size(); ++i) {
        const cl_ulong position = values[(3 * i) + 1];
        const Candidate match = position != 0 && position <= known.size() ? known[position - 1] : Candidate{};
        const ElementType named = ElementType::named(match.name).value_or(ElementType{});
        const bool is_same = position != 0 && match.kind == Candidate::Kind::same;
        answers_[{unit, types[i]}] = {.type = is_same ? named : ElementType{.size = values[3 * i]},
                                      .array_element =
                                          match.kind == Candidate::Kind::array ? named : ElementType{},
                                      .is_sampler = match.name == "sampler_t",
                                      .is_enum = match.kind == Candidate::Kind::enumeration,
                                      .alignment = values[(3 * i) + 2]};
    }
}

void TypeProbe::read(cl_program program) {
    if (early_) {
        take_answers(0, early_types_, early_->values(context_, program));
    }
}

/// False if the probe doesn't build.
bool TypeProbe::ask(std::size_t unit, const Names& types, bool compares) {
    const Probe probe = probe_for(types, compares);
    const Attempt built = probe.build(context_, recipe_, unit);
    if (built) {
        take_answers(unit, types, probe.values(context_, built.program.get()));
    }
    return static_cast<bool>(built);
}

void TypeProbe::ask_about_all(std::size_t unit, const Names& types) {
    if (ask(unit, types, true)) {
        return;
    }
    // One name that has no size, such as an incomplete struct, must not cost the others their checks.
    for (const std::string& type : types) {
        if (types.size() == 1 || !ask(unit, {type}, true)) {
            ask(unit, {type}, false);
        }
    }
}

/// Puts the built-in type's name in place of the typedef's.
void TypeProbe::resolve_image(std::size_t unit, Param& param) const {
    constexpr std::array names{"image1d_t", "image1d_buffer_t", "image1d_array_t",
                               "image2d_t", "image2d_array_t",  "image3d_t"};
    Names expressions;
    for (const char* name : names) {
        Param built_in = param;
        built_in.type_name = name;
        expressions.push_back(
            cat("__builtin_types_compatible_p(", param.type_name, ", ", built_in.declared_type(), ')'));
    }
    const Probe probe(without_macros({param.type_name}), expressions, true);
    if (const Attempt built = probe.build(context_, recipe_, unit)) {
        const std::vector<cl_ulong> answers = probe.values(context_, built.program.get());
        if (const auto found = std::ranges::find(answers, 1U); found != answers.end()) {
            param.type_name = names.at(static_cast<std::size_t>(found - answers.begin()));
        }
    }
}

/// The unit whose type names a kernel's are, if just one source can be.
std::optional<std::size_t> TypeProbe::declaring_unit(const Signature& kernel) const {
    if (recipe_.units.size() == 1 && !recipe_.units.front().spirv) {
        return 0;
    }
    std::set<std::size_t> units;
    for (const KernelHeading& heading : code_.kernels()) {
        if (heading.name == kernel.name) {
            units.insert(heading.source);
        }
    }
    return units.size() == 1 ? std::optional(*units.begin()) : std::nullopt;
}

void TypeProbe::resolve(std::vector<Signature>& kernels) {
    std::map<std::size_t, std::set<std::string>> unresolved;
    for (Signature& kernel : kernels) {
        const std::optional<std::size_t> unit = declaring_unit(kernel);
        for (Param& param : kernel.params) {
            const std::string name = unresolved_type_name(param);
            if (unit && is_image_typedef(param)) {
                resolve_image(*unit, param);
            } else if (const auto built_in = ElementType::named(name)) {
                answers_[{unit.value_or(recipe_.units.size()), name}] = {.type = *built_in,
                                                                         .alignment = built_in->size};
            } else if (unit && !name.empty() && !answers_.contains({*unit, name})) {
                unresolved[*unit].insert(name);
            }
        }
    }
    for (const auto& [unit, types] : unresolved) {
        ask_about_all(unit, {types.begin(), types.end()});
    }
    for (Signature& kernel : kernels) {
        const std::size_t unit = declaring_unit(kernel).value_or(recipe_.units.size());
        for (std::size_t index = 0; index < kernel.params.size(); ++index) {
            if (const auto found = answers_.find({unit, unresolved_type_name(kernel.params[index])});
                found != answers_.end()) {
                kernel.alignments.resize(kernel.params.size());
                kernel.alignments[index] = found->second.alignment;
                apply(found->second, kernel.params[index]);
            }
        }
    }
}

void TypeProbe::apply(const Answer& answer, Param& param) {
    param.type = answer.type;
    param.array_element = answer.array_element;
    param.is_enum = answer.is_enum;
    param.kind = answer.is_sampler ? ParamKind::sampler : param.kind;
    for (const std::string& length : split(param.type_name, "[")) {
        if (is_digit(length.front())) {
            param.array_element = param.array_element.size != 0 ? param.array_element : answer.type;
            param.type = {.size = param.type.size * leading_number<std::size_t>(length)};
        }
    }
}

} // namespace oclpp::detail
