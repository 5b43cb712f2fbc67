#include "program/arguments/probe.hpp"

#include "driver/entries.hpp"

namespace oclpp::detail {
namespace {

constexpr std::size_t values_per_array = 3;
/// Every device takes 1,024 bytes of arguments.
constexpr std::size_t most_arrays = 120;

/// The numbers in the brackets of each array's type, less the one that was added. Fewer if the driver doesn't
/// tell.
std::vector<cl_ulong> values_in_signature(cl_kernel kernel, cl_uint arrays) {
    std::vector<cl_ulong> values;
    for (cl_uint index = 1; index <= arrays; ++index) {
        std::array<char, 256> type{};
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, type.size() - 1, type.data(), nullptr);
        for (const std::string& part : split(type.data(), "[")) {
            if (is_digit(part.front())) {
                values.push_back(leading_number<cl_ulong>(part) - 1);
            }
        }
    }
    return values;
}

} // namespace

Probe::Probe(std::string_view declarations, const std::vector<std::string>& expressions, bool are_constants)
    : count_(expressions.size()), text_(cat("#line 1 \"<probe>\"\n#ifdef __clang__\n#pragma clang diagnostic "
                                            "ignored \"-Weverything\"\n#endif\n",
                                            declarations, '\n')) {
    std::string parameters;
    std::string body;
    for (std::size_t i = 0; i < count_; ++i) {
        const std::string name = cat("oclpp_value_", i);
        text_ += are_constants ? cat("enum { ", name, " = ", expressions[i], " };\n") : "";
        body += cat("oclpp_out[", i, "] = ", are_constants ? name : expressions[i], ";\n");
        if (are_constants && count_ <= most_arrays * values_per_array) {
            parameters +=
                cat(i % values_per_array == 0 ? cat(", __global char (*oclpp_array_", ++arrays_, ')') : "",
                    '[', name, " + 1]");
        }
    }
    text_ += cat("__kernel void ", probe_kernel, "(__global unsigned long* oclpp_out", parameters, ") {\n",
                 body, "}\n");
}

Attempt Probe::build(const ContextState& context, const Recipe& recipe, std::size_t unit) const {
    // Such a driver may fail on the program's own kernels if it is asked for signatures.
    const bool asks = arrays_ != 0 && !context.quirks().arg_info_needs_parameters;
    return recipe.make(context, {.after = text_, .options = cat(" -w", asks ? arg_info_option : "")}, unit);
}

std::vector<cl_ulong> Probe::values(ContextState& context, cl_program program,
                                    std::size_t device_index) const {
    const auto kernel = create("clCreateKernel", clCreateKernel, program, std::string(probe_kernel).c_str());
    std::vector<cl_ulong> answers = values_in_signature(kernel.get(), arrays_);
    if (answers.size() == count_) {
        return answers;
    }
    answers.resize(count_);
    const std::size_t bytes = answers.size() * sizeof(cl_ulong);
    cl_command_queue queue = context.private_queue(device_index);
    const auto out = create("clCreateBuffer", clCreateBuffer, context.handle.get(),
                            cl_mem_flags{CL_MEM_WRITE_ONLY}, bytes, nullptr);
    cl_mem raw = out.get();
    for (cl_uint index = 0; index <= arrays_; ++index) {
        check(clSetKernelArg(kernel.get(), index, sizeof(cl_mem), static_cast<const void*>(&raw)),
              "clSetKernelArg");
    }
    const std::size_t one = 1;
    check(clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(queue, raw, CL_TRUE, 0, bytes, answers.data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
    return answers;
}

} // namespace oclpp::detail
