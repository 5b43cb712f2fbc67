#pragma once

#include <oclpp/memory/map_command.hpp>

namespace oclpp {

/// Commands that are built once and run in order, any number of times. All are checked before the first is
/// sent, and an error names the step by its position, from 1. If a step fails or is skipped, so are the rest.
/// A chain is a value, and holds copies of its commands.
class OCLPP_API Chain {
public:
    /// Each step runs on its own queue, else on its object's default.
    Chain();
    /// Steps that name no queue run on `queue`.
    explicit Chain(Queue queue);

    Chain(const Chain& other);
    Chain(Chain&& other) noexcept;
    Chain& operator=(Chain other) noexcept;
    ~Chain();

    /// Adds any command but a map, whose MemMap would have nobody to receive it.
    template <class Derived, class Op>
        requires(!std::derived_from<Op, detail::MapOpener>)
    Chain& then(const Command<Derived, Op>& command) & {
        const auto& operation = detail::Internals::state(command);
        if (!operation) {
            detail::throw_moved_from_command();
        }
        append(*operation);
        return *this;
    }
    /// Adds the steps of another chain, which keep that chain's queue.
    Chain& then(const Chain& other) & {
        append(other, other.queue_);
        return *this;
    }
    template <class Step>
    [[nodiscard]] Chain then(const Step& step) && {
        return std::move(then(step));
    }

    [[nodiscard]] std::size_t len() const noexcept { return steps_.size(); }
    [[nodiscard]] std::size_t size() const noexcept { return len(); }
    [[nodiscard]] bool empty() const noexcept { return steps_.empty(); }

    /// Sends the steps, none of them blocking. If any borrows host memory, it then waits once, for all.
    void enq(Site site = Site::current()) const;
    /// The future stands for the whole chain, and borrows what its steps borrow.
    Future<void> enq_async(Site site = Site::current()) const;

private:
    void append(const detail::Operation& step);
    void append(const Chain& other, const Queue& its_queue);

    Queue queue_;
    std::vector<detail::OperationPtr> steps_;
};

} // namespace oclpp
