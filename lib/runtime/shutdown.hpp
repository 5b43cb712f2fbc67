#pragma once

#include "runtime/queue_state.hpp"

namespace oclpp::detail {

/// Has the end of `main` wait for what the driver has of this queue's commands, if that driver can't be torn
/// down while at work; false if it can. Needs the queue's lock, and not the graph's.
bool finish_before_exit(QueueState& queue);

} // namespace oclpp::detail
