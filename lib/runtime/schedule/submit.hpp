#pragma once

#include "runtime/schedule/scheduler.hpp"

namespace oclpp::detail {

/// `send` for a command that gets a node, without what a handover does on the calling thread.
Ref<Node> send_through_graph(OperationPtr run, const SendOptions& options);

/// `send` for an acquire or a release. A release is over when it returns.
Ref<Node> send_handover(OperationPtr run, SendOptions options);

} // namespace oclpp::detail
