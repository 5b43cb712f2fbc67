#pragma once

#include "offload/instance.hpp"
#include "runtime/context_state.hpp"

#include <oclpp/offload/recorder.hpp>

namespace oclpp::detail {

/// A kernel with no code, whose launches go to `record`.
Kernel recording_kernel(const Instance& instance, ContextState& context);

/// Gives a launch to every live Recorder.
void record(const offload::Launch& launch);

} // namespace oclpp::detail
