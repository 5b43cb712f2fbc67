#include "program/arguments/probe.hpp"

#include "program/source/lexer.hpp"

namespace oclpp::detail {

Probe::Probe(ContextState& context, const Recipe& recipe, std::size_t unit, std::string_view declarations,
             const std::vector<std::string>& expressions)
    : context_(context), count_(expressions.size()) {
    std::string text = cat("#line 1 \"<probe>\"\n", declarations,
                           "\n__kernel void oclpp_probe(__global unsigned long* oclpp_out) {\n");
    for (std::size_t i = 0; i < expressions.size(); ++i) {
        text += cat("oclpp_out[", i, "] = ", expressions[i], ";\n");
    }
    text += "}\n";
    built_ = recipe.make(context, {.after = text, .options = " -w"}, unit);
}

std::vector<cl_ulong> Probe::values(std::size_t device_index) const {
    std::vector<cl_ulong> answers(count_);
    const std::size_t bytes = answers.size() * sizeof(cl_ulong);
    cl_command_queue queue = context_.private_queue(device_index);
    const auto kernel = create("clCreateKernel", clCreateKernel, built_.program.get(), "oclpp_probe");
    const auto out = create("clCreateBuffer", clCreateBuffer, context_.handle.get(),
                            cl_mem_flags{CL_MEM_WRITE_ONLY}, bytes, nullptr);
    cl_mem raw = out.get();
    const std::size_t one = 1;
    check(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<const void*>(&raw)), "clSetKernelArg");
    check(clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, raw, CL_TRUE, 0, bytes, answers.data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
    return answers;
}

bool defines(const Unit& unit, std::string_view name) {
    std::string code;
    for (const LogicalLine& line : logical_lines(unit.source->text)) {
        code += cat(line.code, ' ');
    }
    const std::vector<std::string_view> all = tokens_of(code);
    int braces = 0;
    bool in_head = false;
    for (std::size_t i = 0; i + 1 < all.size(); ++i) {
        if (in_head && all[i] == "{") {
            return true;
        }
        in_head = (in_head && all[i] != ";") || (braces == 0 && all[i] == name && all[i + 1] == "(");
        braces += static_cast<int>(all[i] == "{") - static_cast<int>(all[i] == "}");
    }
    return false;
}

} // namespace oclpp::detail
