#include "driver/query.hpp"
#include "driver/quirks.hpp"
#include "program/arguments/probe.hpp"
#include "program/compile.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Drivers differ in how they spell the integer types.
std::string usual_spelling(std::string_view name) {
    // They put an array's qualifiers before its elements.
    for (const std::string_view word : {"const ", "volatile ", "__global ", "__constant ", "__local "}) {
        name.remove_prefix(name.starts_with(word) ? word.size() : 0);
    }
    if (name == "signed char") {
        return "char";
    }
    const std::string shortened = name.starts_with("unsigned ") ? cat('u', name.substr(9)) : "";
    return ElementType::named(shortened) ? shortened : std::string(name);
}

ParamKind kind_of(std::string_view type_name, cl_uint address_space, cl_uint access) {
    if (!type_name.ends_with('*') && access != CL_KERNEL_ARG_ACCESS_NONE && contains(type_name, "image")) {
        return ParamKind::image;
    }
    switch (address_space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return type_name.ends_with('*') || access == CL_KERNEL_ARG_ACCESS_NONE ? ParamKind::global
                                                                               : ParamKind::image;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return ParamKind::constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return ParamKind::local;
    default: return type_name == "sampler_t" ? ParamKind::sampler : ParamKind::value;
    }
}

Param read_param(cl_kernel kernel, cl_uint index) {
    const auto address_space = query<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                      CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto spelled = query<std::string>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    if (spelled.empty()) {
        return {};
    }
    const auto access = query<cl_kernel_arg_access_qualifier>(clGetKernelArgInfo, kernel, index,
                                                              CL_KERNEL_ARG_ACCESS_QUALIFIER);
    const auto qualifiers =
        query<cl_kernel_arg_type_qualifier>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);

    Param param;
    param.name = query<std::string>(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
    // CL_KERNEL_ARG_TYPE_PIPE, which older headers lack.
    constexpr cl_kernel_arg_type_qualifier is_pipe = 1U << 3U;
    param.kind = (qualifiers & is_pipe) != 0 ? ParamKind::pipe : kind_of(spelled, address_space, access);
    param.type_name = usual_spelling(
        trimmed(std::string_view(spelled).substr(0, spelled.size() - (spelled.ends_with('*') ? 1 : 0))));
    const bool has_access = param.kind == ParamKind::image || param.kind == ParamKind::pipe;
    param.is_const = param.kind == ParamKind::constant ||
                     (param.is_pointer() && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0) ||
                     (has_access && access == CL_KERNEL_ARG_ACCESS_READ_ONLY);
    param.is_write_only = has_access && access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    param.type = ElementType::named(param.type_name).value_or(ElementType{});
    return param;
}

/// For SPIR-V, a driver may answer some of the queries and not the rest.
Param read_param_if_known(cl_kernel kernel, cl_uint index) {
    try {
        return read_param(kernel, index);
    } catch (const Error& error) {
        if (error.status() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
            throw;
        }
        return {};
    }
}

} // namespace

std::vector<Signature> read_signatures(cl_program program) {
    std::vector<Signature> kernels;
    if (query<std::size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS) == 0) {
        return kernels;
    }
    for (const std::string& name :
         split(query<std::string>(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ";")) {
        if (name == probe_kernel) {
            continue;
        }
        Signature& signature = kernels.emplace_back();
        signature.name = quirks::name_in_source(name);
        // A driver may refuse one kernel, as when it needs more than the device has. The others still work.
        const auto kernel =
            Handle<cl_kernel>::adopt(clCreateKernel(program, name.c_str(), &signature.refusal));
        if (signature.refusal == CL_OUT_OF_HOST_MEMORY) {
            throw_driver_error(signature.refusal, "clCreateKernel");
        }
        if (signature.refusal != CL_SUCCESS) {
            continue;
        }
        const auto count = query<cl_uint>(clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
        for (cl_uint index = 0; index < count; ++index) {
            signature.params.push_back(read_param_if_known(kernel.get(), index));
        }
    }
    std::ranges::sort(kernels, {}, &Signature::name);
    return kernels;
}

std::string to_string(const Signature& signature) {
    std::vector<std::string> params;
    params.reserve(signature.params.size());
    for (const Param& param : signature.params) {
        params.push_back(to_string(param));
    }
    return cat(signature.name, '(', join(params, ", "), ')');
}

} // namespace oclpp::detail
