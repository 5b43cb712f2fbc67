#pragma once

#include <oclpp/runtime/future.hpp>
#include <oclpp/runtime/queue.hpp>

namespace oclpp::detail {

struct QueueCore;

/// Watches the commands that this thread enqueues while a user's closure runs, on any queue, so that the
/// caller learns of their failures. If it is destroyed before `close`, as when the closure throws, it
/// cancels those that are still held and waits for the rest.
class OCLPP_API CommandScope {
public:
    explicit CommandScope(Queue queue);
    CommandScope(const CommandScope&) = delete;
    CommandScope& operator=(const CommandScope&) = delete;
    ~CommandScope();

    /// Gives a future for the closure's commands and all else on the queue so far. It fails if one of the
    /// closure's commands does, unless the closure has received that failure itself.
    Future<void> close(Site site);

    /// Called by the submit path.
    static void note(const Ref<Node>& node);
    /// A scope covers the commands of its own queue with a marker, but has to note those of any other.
    static bool needs_nodes_on(const QueueCore& queue) noexcept;

private:
    void leave() noexcept;

    Queue queue_;
    CommandScope* outer_;
    std::vector<Ref<Node>> nodes_;
    bool open_ = true;
};

} // namespace oclpp::detail
