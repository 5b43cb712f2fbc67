#pragma once

#include <oclpp/base/shared.hpp>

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

} // namespace oclpp::detail
