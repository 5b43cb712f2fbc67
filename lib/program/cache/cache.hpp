#pragma once

#include "program/program_state.hpp"

namespace oclpp::detail {

/// Loads a program of one unit from the cache, or builds it and, if the cache can take it, stores it there.
/// Throws as `build` does.
Ref<ProgramState> build_through_cache(ContextState& context, const Unit& unit);

/// Stores a program now if storing it was put off. Its destructor calls this.
void store_if_deferred(const ProgramState& program) noexcept;

} // namespace oclpp::detail
