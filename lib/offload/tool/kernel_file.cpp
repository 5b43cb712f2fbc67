#include "offload/tool/kernel_file.hpp"

#include "base/check.hpp"
#include "base/files.hpp"
#include "program/source/source_file.hpp"

#include <oclpp/offload/instance.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

using Tokens = std::vector<std::string_view>;

/// From the tokens of "oclpp generic(T, TILE)". Empty if they are anything else.
std::vector<std::string> parameters_in(const Tokens& tokens) {
    if (tokens.size() < 5 || tokens.size() % 2 == 0 || tokens[1] != "generic" || tokens.back() != ")") {
        return {};
    }
    std::vector<std::string> names;
    for (std::size_t i = 3; i < tokens.size(); i += 2) {
        if (tokens[i - 1] != (i == 3 ? "(" : ",") || !is_identifier(tokens[i]) ||
            std::ranges::count(names, tokens[i]) != 0) {
            return {};
        }
        names.emplace_back(tokens[i]);
    }
    return names;
}

std::vector<std::string> declared_parameters(const SourceFile& file) {
    std::vector<std::string> parameters;
    std::size_t number = 1;
    for (const LogicalLine& line : file.lines) {
        if (line.directive == "pragma" && leading_word(line.rest) == "oclpp") {
            if (!parameters.empty()) {
                refuse(CL_INVALID_VALUE, file.name, ':', number,
                       ": a file has one '#pragma oclpp generic', for all its kernels; put kernels with "
                       "other parameters in another file");
            }
            parameters = parameters_in(tokens_of(line.rest));
            if (parameters.empty()) {
                refuse(CL_INVALID_VALUE, file.name, ':', number,
                       ": expected distinct names as in '#pragma oclpp generic(T, TILE)', got '#pragma ",
                       line.rest, '\'');
            }
        }
        number += 1 + static_cast<std::size_t>(std::ranges::count(line.raw, '\n'));
    }
    return parameters;
}

/// The function whose declaration goes on at `at`: the last word before a parenthesis that a body follows.
std::string_view function_defined_at(const Tokens& tokens, std::size_t at) {
    std::string_view name;
    for (int depth = 0; at < tokens.size() && tokens[at] != ";"; ++at) {
        if (tokens[at] == "{") {
            return name;
        }
        if (tokens[at] == "(" && depth++ == 0 && !tokens[at - 1].starts_with("__attribute")) {
            name = tokens[at - 1];
        }
        depth -= tokens[at] == ")" ? 1 : 0;
    }
    return {};
}

} // namespace

void require_whole(const Source& source, const std::string& path, std::string_view use) {
    if (source.opaque) {
        refuse(CL_INVALID_VALUE, '\'', path, "' cannot be ", use,
               ", since only a compiler can tell which files it reads; name each file in "
               "its #include, or by a macro with one definition, and give no -include option");
    }
}

KernelFile::KernelFile(std::string file, ProgramSpec common)
    : path(std::move(file)), common_(std::move(common)) {
    parameters = declared_parameters(SourceFile(path, read_file(native(path), source_limit), {}));
    for (const auto& [name, value] : common_.defines) {
        if (std::ranges::count(parameters, name) != 0) {
            refuse(CL_INVALID_VALUE, "-D ", name, " would replace a parameter: ", description());
        }
    }
    const Source whole = source({}, false);
    require_whole(whole, path, "bundled");
    inputs = whole.inputs;

    std::string code;
    for (const LogicalLine& line : logical_lines(whole.text)) {
        code += line.is_directive ? "" : line.code + '\n';
    }
    const Tokens tokens = tokens_of(code);
    words = {tokens.begin(), tokens.end()};
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "kernel" || tokens[at] == "__kernel") {
            if (const std::string_view name = function_defined_at(tokens, at + 1); is_identifier(name)) {
                kernels.emplace(name);
            }
        }
    }
}

Source KernelFile::source(const std::vector<std::string>& arguments, bool portable) const {
    ProgramSpec spec = common_;
    spec.portable = portable;
    std::string extensions;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        spec.defines.emplace_back(parameters[i], macro_value(arguments[i]));
        if (const std::string_view needed = extension_for(arguments[i]); !needed.empty()) {
            extensions +=
                cat("#ifdef ", needed, "\n#pragma OPENCL EXTENSION ", needed, " : enable\n#endif\n");
        }
    }
    spec.pieces = {{"<instance>", extensions}, {path, std::nullopt}};
    return expand_source(spec);
}

std::string KernelFile::description() const {
    return cat(path, " has ",
               parameters.empty() ? "no '#pragma oclpp generic'"
                                  : cat("generic(", join(parameters, ", "), ')'));
}

} // namespace oclpp::detail
