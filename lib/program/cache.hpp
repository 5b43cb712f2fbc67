#pragma once

#include "program/program_state.hpp"
#include "program/source.hpp"

namespace oclpp::detail {

/// Loads `source` from the program cache, or builds it and stores it there. Throws as `compile` does.
Ref<ProgramState> compile_through_cache(ContextState& context, const Source& source);

/// Stores a program now if storing it was put off. Its destructor calls this.
void store_if_put_off(const ProgramState& program) noexcept;

} // namespace oclpp::detail
