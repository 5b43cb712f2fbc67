#pragma once

#include "runtime/schedule/node.hpp"

namespace oclpp::detail {

/// Gives a command that nothing holds back to the driver, or runs it here if it is host work. A failure
/// goes into the node. `mode` is how host work waits for the device.
void dispatch(Node& node, WaitMode mode, Aftermath& after);
/// The same on a worker, which goes on to the commands that this sets free.
void dispatch_later(Ref<Node> node);

/// Throws Error if this thread is running a host function of `lane`, which a wait on it would never outlast.
void refuse_waiting_on_own_queue(const Lane& lane);

/// Whether `node` waits, however indirectly, for the host function that this thread is running. This and the
/// next need the graph's lock.
bool waits_for_this_thread(const Node& node);
void refuse_waiting_for_this_thread(const Node& node);

/// "chain step 3: ", or nothing for step 0.
std::string step_prefix(std::size_t step);

} // namespace oclpp::detail
