#include "offload/tool/outputs.hpp"
#include "offload/tool/passes.hpp"

#include <oclpp/offload/typed_kernel.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::string_view banner = "// Made by oclpp-offload. Do not edit.\n// NOLINTBEGIN\n";
constexpr std::string_view footer = "// NOLINTEND\n";

std::string quoted_bytes(std::string_view bytes) {
    std::string text = "\"";
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '?') {
            text += c;
        } else {
            // Always three digits, so that a digit that follows is not taken for part of it.
            text += {'\\', static_cast<char>('0' + (byte >> 6U)),
                     static_cast<char>('0' + ((byte >> 3U) & 7U)), static_cast<char>('0' + (byte & 7U))};
        }
    }
    return text + '"';
}

std::string signature_type(const Signature* signature) {
    if (signature == nullptr) {
        return "UnknownSignature";
    }
    std::vector<std::string> params;
    params.reserve(signature->params.size());
    for (const Param& param : signature->params) {
        params.push_back(cat("\n    Parameter<", quoted_bytes(to_string(param)), ", ParamKind{",
                             static_cast<int>(param.kind), "}, Scalar{", static_cast<int>(param.type.scalar),
                             "}, ", +param.type.width, ", ", param.type.size, '>'));
    }
    return cat("KnownSignature<", join(params, ","), '>');
}

std::string header_for(const std::vector<BundledProgram>& programs, const std::string& name) {
    std::map<std::string, std::string> entries;
    for (const BundledProgram& program : programs) {
        for (const std::string& kernel : program.kernels) {
            entries[to_string(program.instance(kernel))] = signature_type(program.signature(kernel));
        }
    }
    const std::string table = "Table_" + name;
    std::string text = cat(
        banner, "#pragma once\n\n#include <oclpp/offload/typed_kernel.hpp>\n\n",
        "#define OCLPP_OFFLOAD_NAMESPACE bundle_", name, "\n#define OCLPP_OFFLOAD_TABLE ", table,
        "\n\nnamespace oclpp::detail {\n\nstatic_assert(generated_code_version == ", generated_code_version,
        ", \"oclpp: the oclpp-offload that made this is of another release than the library\");\n\n",
        "struct ", table, " {\n    static constexpr offload::Mode mode = offload::Mode::host;\n",
        "    static const offload::Bundle& bundle();\n\n",
        "    template <FixedString Instance>\n    struct Entry : NotBundled<Instance> {};\n};\n");
    for (const auto& [instance, signature] : entries) {
        text += cat("\ntemplate <>\nstruct ", table, "::Entry<", quoted_bytes(instance), "> : ", signature,
                    " {};\n");
    }
    return cat(text, "\n} // namespace oclpp::detail\n", footer);
}

/// The definition of an array of `bytes`, after `qualifiers`.
std::string array_of(std::string_view bytes, std::string_view qualifiers, const std::string& name) {
    constexpr std::size_t bytes_a_line = 100;
    const auto for_gnu = [](std::string_view lines) {
        return cat("#if defined(__GNUC__) || defined(__clang__)\n", lines, "\n#endif\n");
    };
    std::string text =
        cat(for_gnu("#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Woverlength-strings\""),
            qualifiers, " char ", name, "[] = \"\"");
    for (std::size_t at = 0; at < bytes.size(); at += bytes_a_line) {
        text += "\n    " + quoted_bytes(bytes.substr(at, bytes_a_line));
    }
    return cat(text, ";\n", for_gnu("#pragma GCC diagnostic pop"));
}

std::string source_for(std::string_view bundle, const std::string& name, bool strict) {
    return cat(banner, "#include \"", name, ".offload.hpp\"\n\n",
               array_of(bundle, "static const", "oclpp_bundle_" + name),
               "\nconst oclpp::offload::Bundle& oclpp::detail::Table_", name, "::bundle() {\n",
               "    static const offload::Bundle* const embedded = &embedded_bundle(\"", name,
               "\", {oclpp_bundle_", name, ", ", bundle.size(), "}, ", strict ? "true" : "false",
               ");\n    return *embedded;\n}\n", footer);
}

} // namespace

std::string embedding_header(std::string_view text, const std::string& name) {
    return cat(banner, "#pragma once\n\nnamespace oclpp::embedded {\n\n",
               array_of(text, "inline constexpr", name), "\n} // namespace oclpp::embedded\n", footer);
}

HostCode host_pass(std::string_view bundle, const std::string& name, bool strict) {
    const std::vector<BundledProgram> programs = read_bundle(bundle);
    if (strict && std::ranges::any_of(
                      programs, [](const BundledProgram& program) { return program.binaries.empty(); })) {
        note("warning: --strict runs binaries only, and the bundle has kernels with none; give the device "
             "pass a --device");
    }
    return {header_for(programs, name), source_for(bundle, name, strict)};
}

} // namespace oclpp::detail
