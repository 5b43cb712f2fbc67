#pragma once

#include "runtime/schedule/queue_core.hpp"

#include <span>

namespace oclpp::detail {

struct Node;
class Tracker;

/// The end of some commands: the library's one answer to "is the device done with this?". Making one enqueues
/// a marker behind the direct commands among them. A command that is still held is left out, and the commands
/// that it follows are taken instead.
class Completion {
public:
    Completion() = default;
    [[nodiscard]] static Completion of(std::span<const Position> commands);
    /// Of the commands so far that use some memory.
    [[nodiscard]] static Completion of(Tracker& memory);
    /// Of the commands so far of a queue.
    [[nodiscard]] static Completion of(QueueCore& queue);

    /// Asks the driver, and doesn't block. A command that has failed on the device is over too.
    [[nodiscard]] bool is_over();
    void wait();

    /// The nodes that are not known to be over.
    [[nodiscard]] const std::vector<Ref<Node>>& nodes() const noexcept { return nodes_; }

private:
    std::vector<Ref<Node>> nodes_;
};

/// Lets go of `thing` when the commands are over: at once if they are, and otherwise on a worker.
void retire_after(Completion completion, std::shared_ptr<const void> thing);

/// Wraps a driver's object so that it is released 20 ms after the wrapper is. A driver lets go of a command
/// some time after it has reported its end, and tells nobody.
std::shared_ptr<const void> lingering(std::shared_ptr<const void> driver_object);

} // namespace oclpp::detail
