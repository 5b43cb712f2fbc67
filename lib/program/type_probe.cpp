#include "program/compile.hpp"
#include "program/lexer.hpp"

#include <algorithm>
#include <map>

namespace oclpp::detail {
namespace {

/// The built-in types that a name is compared with. A probe answers with a position here, counted from 1.
std::vector<std::string> candidates(const Source& source) {
    std::vector<std::string> names{"void"};
    const std::vector<LogicalLine> lines = logical_lines(source.text + source.options);
    for (unsigned scalar = 0; scalar < static_cast<unsigned>(Scalar::other); ++scalar) {
        for (const std::uint8_t width : std::array<std::uint8_t, 6>{1, 2, 3, 4, 8, 16}) {
            const ElementType type{static_cast<Scalar>(scalar), width};
            // A device may lack these, and then merely naming one is an error.
            const bool optional = type.scalar == Scalar::f16 || type.scalar == Scalar::f64;
            const std::string name = type.name();
            if (!optional || std::ranges::any_of(
                                 lines, [&](const LogicalLine& line) { return contains(line.code, name); })) {
                names.push_back(name);
            }
        }
    }
    return names;
}

std::string probe_kernel(const std::vector<std::string>& types, const std::vector<std::string>& known) {
    // An enumeration is compatible with its integer type but with no other enumeration, which tells them
    // apart.
    const std::map<std::string, std::string> stand_ins{{"int", "enum oclpp_int"},
                                                       {"uint", "enum oclpp_uint"}};
    std::string text = "enum oclpp_int { oclpp_minus = -1 };\nenum oclpp_uint { oclpp_plus = 1 };\n"
                       "__kernel void oclpp_probe(__global unsigned long* oclpp_out) {\n";
    for (std::size_t i = 0; i < types.size(); ++i) {
        text += cat("oclpp_out[", 2 * i, "] = sizeof(", types[i], ");\noclpp_out[", (2 * i) + 1,
                    "] =\n#ifdef __clang__\n");
        for (std::size_t k = 0; k < known.size(); ++k) {
            text +=
                cat("__builtin_types_compatible_p(", types[i], ", ",
                    stand_ins.contains(known[k]) ? stand_ins.at(known[k]) : known[k], ") ? ", k + 1, " :\n");
        }
        text += "#endif\n0;\n";
    }
    return text + "}\n";
}

/// Adds what the compiler says of `types` to `found`. False if the probe doesn't build.
bool probe(const ContextState& context, const Source& source, const std::vector<std::string>& types,
           const std::vector<std::string>& known, std::map<std::string, ElementType>& found) {
    const Attempt built =
        try_build(context, source.text + probe_kernel(types, known), source.options + " -w");
    if (built.status != CL_SUCCESS) {
        return false;
    }
    std::vector<cl_ulong> answers(2 * types.size());
    const std::size_t bytes = answers.size() * sizeof(cl_ulong);
    const auto queue = make_private_queue(context);
    const auto kernel = create("clCreateKernel", clCreateKernel, built.program.get(), "oclpp_probe");
    const auto out = create("clCreateBuffer", clCreateBuffer, context.handle.get(),
                            cl_mem_flags{CL_MEM_WRITE_ONLY}, bytes, nullptr);
    cl_mem raw = out.get();
    const std::size_t one = 1;
    check(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<const void*>(&raw)), "clSetKernelArg");
    check(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue.get(), raw, CL_TRUE, 0, bytes, answers.data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");

    for (std::size_t i = 0; i < types.size(); ++i) {
        const cl_ulong position = answers[(2 * i) + 1];
        const std::string name = position != 0 && position <= known.size() ? known[position - 1] : "";
        const ElementType named = ElementType::named(name).value_or(ElementType{});
        // The sizes differ if the source has a macro with a type's name.
        found[types[i]] =
            name == "void" || named.size == answers[2 * i] ? named : ElementType{.size = answers[2 * i]};
    }
    return true;
}

bool needs_probe(const Param& param) {
    return (param.kind == ParamKind::value || param.is_pointer()) && param.type.size == 0 &&
           param.type_name != "void";
}

} // namespace

void resolve_type_names(const ContextState& context, const Source& source, std::vector<Signature>& kernels) {
    std::vector<std::string> types;
    for (const Signature& kernel : kernels) {
        for (const Param& param : kernel.params) {
            if (needs_probe(param) && std::ranges::find(types, param.type_name) == types.end()) {
                types.push_back(param.type_name);
            }
        }
    }
    if (types.empty()) {
        return;
    }
    std::map<std::string, ElementType> found;
    const std::vector<std::string> known = candidates(source);
    if (!probe(context, source, types, known, found)) {
        // One name that has no size, such as an incomplete struct, must not cost the others their checks.
        for (const std::string& type : types) {
            if (types.size() == 1 || !probe(context, source, {type}, known, found)) {
                probe(context, source, {type}, {}, found);
            }
        }
    }
    for (Signature& kernel : kernels) {
        for (Param& param : kernel.params) {
            if (needs_probe(param)) {
                param.type = found[param.type_name];
            }
        }
    }
}

} // namespace oclpp::detail
