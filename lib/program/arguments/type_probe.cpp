#include "program/arguments/probe.hpp"
#include "program/compile.hpp"
#include "program/source/lexer.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace oclpp::detail {
namespace {

using Names = std::vector<std::string>;

/// The built-in types that a name is compared with; a probe answers with a position here, counted from 1. A
/// device may lack half and double, and then merely naming one is an error. So those count only if the source
/// has the word, and since that may be a variable's name, each further list does with fewer of them.
std::vector<Names> candidates(const Source& source) {
    std::set<std::string, std::less<>> mentioned;
    for (const LogicalLine& line : logical_lines(source.text + source.options)) {
        for (const std::string_view token : tokens_of(line.code)) {
            if (ElementType::named(token)) {
                mentioned.emplace(token);
            }
        }
    }
    std::vector<Names> lists(3, {"void", "sampler_t"});
    for (unsigned scalar = 0; scalar < static_cast<unsigned>(Scalar::other); ++scalar) {
        for (const std::uint8_t width : std::array<std::uint8_t, 6>{1, 2, 3, 4, 8, 16}) {
            const ElementType type{static_cast<Scalar>(scalar), width};
            const bool is_half = type.scalar == Scalar::f16;
            const bool optional = is_half || type.scalar == Scalar::f64;
            if (!optional || mentioned.contains(type.name())) {
                const std::size_t in_lists = 3 - std::size_t{optional} - std::size_t{is_half};
                for (std::size_t list = 0; list < in_lists; ++list) {
                    lists[list].push_back(type.name());
                }
            }
        }
    }
    lists.erase(std::ranges::unique(lists).begin(), lists.end());
    return lists;
}

// An enumeration is compatible with its integer type but with no other enumeration, which tells them apart.
constexpr std::string_view enumerations =
    "enum oclpp_int { oclpp_minus = -1 };\nenum oclpp_uint { oclpp_plus = 1 };";

/// For each type, its size, its position among those `known`, and its alignment.
std::vector<std::string> questions(const std::vector<std::string>& types,
                                   const std::vector<std::string>& known) {
    std::vector<std::string> expressions;
    for (const std::string& type : types) {
        std::string which = "\n#ifdef __clang__\n";
        for (std::size_t k = 0; k < known.size(); ++k) {
            which += cat("__builtin_types_compatible_p(", type, ", ",
                         known[k] == "int" || known[k] == "uint" ? "enum oclpp_" : "", known[k], ") ? ",
                         k + 1, " :\n");
        }
        expressions.push_back(cat("sizeof(", type, ')'));
        expressions.push_back(which + "#endif\n0");
        expressions.push_back(cat("\n#ifdef __clang__\n__alignof__(", type, ") +\n#endif\n0"));
    }
    return expressions;
}

/// A unit of a program.
struct Subject {
    ContextState& context;
    const Recipe& recipe;
    std::size_t unit;
};

struct Answer {
    ElementType type;
    bool is_sampler = false;
    std::size_t alignment = 0;
};

/// Adds what the compiler says of `types` to `found`. False if the probe doesn't build.
bool probe(const Subject& subject, const std::vector<std::string>& types,
           const std::vector<std::string>& known, std::map<std::string, Answer>& found) {
    const Probe asked(subject.context, subject.recipe, subject.unit, enumerations, questions(types, known));
    if (!asked.built()) {
        return false;
    }
    const std::vector<cl_ulong> answers = asked.values();
    for (std::size_t i = 0; i < types.size(); ++i) {
        const cl_ulong position = answers[(3 * i) + 1];
        const std::string name = position != 0 && position <= known.size() ? known[position - 1] : "";
        const ElementType named = ElementType::named(name).value_or(ElementType{});
        // The sizes differ if the source has a macro with a type's name.
        const bool sizeless = name == "void" || name == "sampler_t";
        found[types[i]] = {sizeless || named.size == answers[3 * i] ? named
                                                                    : ElementType{.size = answers[3 * i]},
                           name == "sampler_t", answers[(3 * i) + 2]};
    }
    return true;
}

bool is_image_typedef(const Param& param) {
    return param.kind == ParamKind::image && !is_image_type_name(param.type_name);
}

bool needs_probe(const Param& param) {
    return is_image_typedef(param) || ((param.kind == ParamKind::value || param.is_pointer()) &&
                                       param.type.size == 0 && param.type_name != "void");
}

/// Puts the built-in type's name in place of the typedef's.
void resolve_image(const Subject& subject, Param& param) {
    constexpr std::array names{"image1d_t", "image1d_buffer_t", "image1d_array_t",
                               "image2d_t", "image2d_array_t",  "image3d_t"};
    std::vector<std::string> expressions;
    for (const char* name : names) {
        Param built_in = param;
        built_in.type_name = name;
        expressions.push_back(
            cat("__builtin_types_compatible_p(", param.type_name, ", ", built_in.declared_type(), ')'));
    }
    if (const Probe asked(subject.context, subject.recipe, subject.unit, {}, expressions); asked.built()) {
        const std::vector<cl_ulong> answers = asked.values();
        if (const auto found = std::ranges::find(answers, 1U); found != answers.end()) {
            param.type_name = names.at(static_cast<std::size_t>(found - answers.begin()));
        }
    }
}

/// A parameter whose type is in question, and the place for that type's alignment.
using Question = std::pair<Param*, std::size_t*>;

void resolve(const Subject& subject, const std::vector<Question>& params) {
    std::vector<std::string> types;
    for (const auto& [param, alignment] : params) {
        if (std::ranges::find(types, param->type_name) == types.end()) {
            types.push_back(param->type_name);
        }
    }
    std::map<std::string, Answer> found;
    const std::vector<Names> lists = candidates(*subject.recipe.units[subject.unit].source);
    const auto ask = [&](const Names& some) {
        return std::ranges::any_of(lists,
                                   [&](const Names& known) { return probe(subject, some, known, found); });
    };
    if (!ask(types)) {
        // One name that has no size, such as an incomplete struct, must not cost the others their checks.
        for (const std::string& type : types) {
            if (types.size() == 1 || !ask({type})) {
                probe(subject, {type}, {}, found);
            }
        }
    }
    for (const auto& [param, alignment] : params) {
        *alignment = found[param->type_name].alignment;
        param->type = found[param->type_name].type;
        param->kind = found[param->type_name].is_sampler ? ParamKind::sampler : param->kind;
    }
}

/// The unit whose type names a kernel's are, if just one source can be.
std::optional<std::size_t> home_of(const Signature& kernel, const std::vector<Unit>& units) {
    std::vector<std::size_t> homes;
    for (std::size_t index = 0; index < units.size(); ++index) {
        if (units.size() == 1 || defines(units[index], kernel.name)) {
            homes.push_back(index);
        }
    }
    return homes.size() == 1 && !units[homes.front()].spirv ? std::optional(homes.front()) : std::nullopt;
}

} // namespace

void resolve_type_names(ContextState& context, const Recipe& recipe, std::vector<Signature>& kernels) {
    std::map<std::size_t, std::vector<Question>> by_unit;
    for (Signature& kernel : kernels) {
        const auto home =
            std::ranges::any_of(kernel.params, needs_probe) ? home_of(kernel, recipe.units) : std::nullopt;
        kernel.alignments.resize(home ? kernel.params.size() : 0);
        for (std::size_t index = 0; index < kernel.params.size(); ++index) {
            Param& param = kernel.params[index];
            if (home && is_image_typedef(param)) {
                resolve_image({context, recipe, *home}, param);
            } else if (home && needs_probe(param)) {
                by_unit[*home].emplace_back(&param, &kernel.alignments[index]);
            }
        }
    }
    for (const auto& [unit, params] : by_unit) {
        resolve({context, recipe, unit}, params);
    }
}

} // namespace oclpp::detail
