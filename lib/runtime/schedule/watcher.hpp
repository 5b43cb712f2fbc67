#pragma once

// Notices that commands have finished when no thread is waiting for them. It polls, because drivers'
// callbacks can't be relied on: some never fire on failure, one reports failure as success, Wine has none.

#include "runtime/schedule/node.hpp"

namespace oclpp::detail {

// Both need the graph's lock.

/// Has `node` polled until it is done, if there is a driver event to poll.
void watch(Node& node);
/// The same, but only if it can be finished from outside the library.
void watch_if_outside(Node& node);

} // namespace oclpp::detail
