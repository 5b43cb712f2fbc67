#pragma once

// Memory that someone else owns can be used only between an acquire and a release.

#include "runtime/schedule/submit.hpp"

namespace oclpp::detail {

/// The part of an acquire or a release that is done on the calling thread.
struct Handover : Shared {
    /// Before an acquire is sent. If it throws, nothing has changed.
    virtual void begin() = 0;
    /// When a release is over, or an acquire could not be sent. With `keep`, the owner gets the contents.
    virtual void end(bool keep) = 0;

    bool acquires = false;
    /// A release that only hands back, since the work before it was cut short.
    bool discards = false;
};

/// Throws Error if `run` uses memory that is not acquired, or acquires memory that is, as that will be once
/// the `earlier` commands have been sent. Needs the graph's lock, as does the next.
void check_custody(const Operation& run, std::span<const OperationPtr> earlier);
void update_custody(const Plan& plan, const Ref<Node>& node);

/// `send` for an acquire or a release. A release is over when it returns.
Ref<Node> send_handover(OperationPtr run, Delivery delivery);

} // namespace oclpp::detail
