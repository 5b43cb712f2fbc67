#include "base/check.hpp"

#include <oclpp/runtime/operation.hpp>

namespace oclpp::detail {

Operation::Operation(const Operation& other)
    : queue(other.queue), own_queue(other.own_queue),
      extras(other.extras ? std::make_unique<CommandExtras>(*other.extras) : nullptr) {}

Operation::~Operation() = default;

CommandExtras& Operation::more() {
    if (!extras) {
        extras = std::make_unique<CommandExtras>();
    }
    return *extras;
}

void throw_moved_from_command() {
    refuse(CL_INVALID_OPERATION, "this command was moved from; copy a command to use it twice");
}

} // namespace oclpp::detail
