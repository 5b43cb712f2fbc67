#include "offload/tool/kernel_file.hpp"

#include "base/check.hpp"
#include "base/files.hpp"
#include "program/source/code.hpp"
#include "program/source/source_file.hpp"

#include <oclpp/offload/instance.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

/// From the tokens of "oclpp generic(T, TILE)". Empty if they are anything else.
std::vector<std::string> parameters_in(const Tokens& tokens) {
    if (tokens.size() < 5 || tokens.size() % 2 == 0 || tokens[1] != "generic" || tokens.back() != ")") {
        return {};
    }
    std::vector<std::string> names;
    for (std::size_t i = 3; i < tokens.size(); i += 2) {
        if (tokens[i - 1] != (i == 3 ? "(" : ",") || !is_identifier(tokens[i].text) ||
            std::ranges::count(names, tokens[i].text) != 0) {
            return {};
        }
        names.emplace_back(tokens[i].text);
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

} // namespace

void require_whole(const Source& source, const std::string& path, std::string_view use) {
    if (source.opaque) {
        refuse(CL_INVALID_VALUE, '\'', path, "' cannot be ", use,
               ", since only a compiler can tell which files it reads; give no option that reads a file, and "
               "give a macro that uses __has_include one definition");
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

    for (const LogicalLine& line : logical_lines(whole.text)) {
        for (const Token& token : tokens_of(line.is_directive ? "" : std::string_view(line.code))) {
            words.emplace(token.text);
        }
    }
    for (const Code code({&whole}, parameters); const KernelHeading& kernel : code.kernels()) {
        kernels.emplace(kernel.name.text);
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
