#pragma once

#include "program/program_state.hpp"

namespace oclpp::detail {

/// Makes a program and learns its signatures. Throws BuildError.
Ref<ProgramState> build(ContextState& context, Recipe recipe);

/// Compiles a unit for linking. Throws BuildError.
Ref<ObjectState> compile(ContextState& context, Unit unit);

/// What the driver says of a built program's kernels. Only built-in types are resolved.
std::vector<Signature> read_signatures(cl_program program);

} // namespace oclpp::detail
