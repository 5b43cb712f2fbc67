#pragma once

#include "program/program_state.hpp"
#include "program/source.hpp"

namespace oclpp::detail {

/// One try at building for all of a context's devices.
struct Attempt {
    Handle<cl_program> program;
    cl_int status = CL_SUCCESS;
};

Attempt try_build(const ContextState& context, const std::string& text, const std::string& options);

/// Builds `source` and learns its signatures. Throws BuildError.
Ref<ProgramState> compile(ContextState& context, const Source& source);

/// What the driver says of a built program's kernels. Only built-in types are resolved.
std::vector<Signature> read_signatures(cl_program program);

/// Asks the compiler what the other type names in `kernels` are, by building `source` again with a probe.
/// Names that it can't tell about stay as they are.
void resolve_type_names(const ContextState& context, const Source& source, std::vector<Signature>& kernels);

} // namespace oclpp::detail
