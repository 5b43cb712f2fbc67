#pragma once

#include <oclpp/runtime/command.hpp>

namespace oclpp {

/// Made by `Queue::marker` and `Queue::barrier`. It does not block.
class [[nodiscard]] MarkerCmd : public Command<MarkerCmd, detail::Operation> {
    friend Queue;
    explicit MarkerCmd(detail::Operation* operation) : Command(operation) {}
};

} // namespace oclpp
