#pragma once

#include "program/cache/saved_format.hpp"

namespace oclpp::detail {

/// A program's binaries and facts in the format that docs/programs.md describes. `key` is a cache entry's.
std::string save_program(const ProgramState& program, std::string_view key = {});

/// Throws Error if the binaries are for other devices or drivers. The driver sees none before that is
/// settled, since drivers abort on bad binaries.
Ref<ProgramState> load_program(ContextState& context, SavedProgram saved);

/// What a binary is tied to: the device's model and the driver's version.
std::string device_identity(const Device& device);

} // namespace oclpp::detail
