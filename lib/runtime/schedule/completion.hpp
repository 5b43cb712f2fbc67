#pragma once

#include "runtime/schedule/queue_core.hpp"

#include <span>

namespace oclpp::detail {

struct Node;
class Tracker;

/// The end of some commands: the library's one answer to "is the device done with this?". To make one gives
/// the direct commands among them a marker. A command that is still held has no part in it,
/// but what that follows does.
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

/// A thing that keeps a driver's object for 20 ms longer than it lives itself. A driver lets go of a command
/// some time after it has reported its end, and tells nobody.
std::shared_ptr<const void> lingering(std::shared_ptr<const void> driver_object);

} // namespace oclpp::detail
