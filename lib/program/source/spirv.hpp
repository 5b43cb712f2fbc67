#pragma once

#include "program/recipe.hpp"

namespace oclpp::detail {

/// Checks a SPIR-V module as far as its structure goes, since drivers abort on some damage, and gives it in
/// the host's byte order with `constants` as its defaults. So they work on any driver that takes SPIR-V.
/// Throws Error.
std::string specialised_spirv(std::string_view module, const std::vector<SpecConstant>& constants);

/// Of a module that has been checked. Throws Unsupported unless all the context's devices take its version.
Unit spirv_unit(const ContextState& context, std::string module, std::string options);

/// The bytes of the private variables of all a module's functions.
std::uint64_t private_bytes_of_spirv(std::string_view module);

} // namespace oclpp::detail
