#pragma once

#include "program/program_state.hpp"

namespace oclpp::detail {

/// A program's binaries and facts in the format that docs/programs.md describes. `key` is a cache entry's.
std::string save_program(const ProgramState& program, std::string_view key = {});

/// Throws Error if the bytes are damaged, are for other devices or drivers, or, if one is given, have
/// another key. The driver sees none of them before that is settled, since drivers abort on bad binaries.
Ref<ProgramState> load_program(ContextState& context, std::string_view bytes, std::string_view key = {});

/// What a binary is tied to: the device's model and the driver's version.
std::string device_identity(const Device& device);

} // namespace oclpp::detail
