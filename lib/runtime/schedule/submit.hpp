#pragma once

// The two halves of `submit`, which a chain calls apart so as to check every step before it sends any.

#include "runtime/schedule/wait.hpp"

#include <span>

namespace oclpp::detail {

/// Takes a snapshot of a command, picks its queue and validates it. `shared_queue` is a chain's, or empty.
OperationPtr prepare(const Operation& operation, const Queue& shared_queue);

/// Checks a prepared command against the present state of its events and of maps, as that will be once the
/// `earlier` commands have been sent.
void check_sendable(const Operation& run, std::span<const OperationPtr> earlier);

struct Delivery {
    Site site;
    /// Return only when the command is complete, and throw if it failed.
    bool wait = false;
    /// Give it a node even if it could do without.
    bool tracked = false;
    /// A command to wait for as if by `ewait`.
    Ref<Node> after = {};
    std::size_t step = 0;
};

/// Orders a prepared command, then sends or holds it. Gives its node, if it has one.
Ref<Node> send(OperationPtr run, const Delivery& delivery);
/// The same without what a handover does on the calling thread.
Ref<Node> send_in_order(OperationPtr run, const Delivery& delivery);

} // namespace oclpp::detail
