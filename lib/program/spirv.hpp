#pragma once

#include "program/source.hpp"
#include "runtime/context_state.hpp"

namespace oclpp::detail {

/// Checks a SPIR-V module as far as its structure goes, since drivers abort on some damage, and gives it in
/// the host's byte order with `constants` as its defaults. So they work on any driver that takes SPIR-V.
/// Throws Error.
std::string specialised_spirv(std::string_view module, const std::vector<SpecConstant>& constants);

/// Throws Unsupported unless all the context's devices take the version of a module that has been checked.
void require_spirv(const ContextState& context, std::string_view module);

} // namespace oclpp::detail
