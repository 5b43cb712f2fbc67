#pragma once

#include <oclpp/memory/map_command.hpp>

namespace oclpp {

namespace detail {
struct ChainCache;
} // namespace detail

/// Commands that are built once and run in order, any number of times. All are checked before the first is
/// sent, and an error names the step by its position, from 1. If a step fails or is skipped, so are the rest.
/// A chain is a value, and holds copies of its commands. From its second run on, it checks only what has
/// changed.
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
    /// A temporary or moved command is used up, which spares a copy.
    template <class Derived, class Op>
        requires(!std::derived_from<Op, detail::MapOpener>)
    Chain& then(Command<Derived, Op>&& command) & {
        auto& operation = detail::Internals::state(command);
        if (!operation) {
            detail::throw_moved_from_command();
        }
        append(detail::OperationPtr(operation.release()));
        return *this;
    }
    /// Adds the steps of another chain, which keep that chain's queue and events.
    Chain& then(const Chain& other) & {
        append(other);
        return *this;
    }
    template <class Step>
    [[nodiscard]] Chain then(Step&& step) && {
        return std::move(then(std::forward<Step>(step)));
    }

    /// Adds to what the first step waits for. It is read at `enq`. If it fails, every step is skipped.
    Chain& ewait(const Event& event) &;
    [[nodiscard]] Chain ewait(const Event& event) && { return std::move(ewait(event)); }
    Chain& ewait(const EventList& list) &;
    [[nodiscard]] Chain ewait(const EventList& list) && { return std::move(ewait(list)); }

    /// Has `enq` fill `event` with the last step, or append its event to `list`. That completes when all
    /// the steps have, and fails if one does.
    Chain& enew(const Event& event) &;
    [[nodiscard]] Chain enew(const Event& event) && { return std::move(enew(event)); }
    Chain& enew(const EventList& list) &;
    [[nodiscard]] Chain enew(const EventList& list) && { return std::move(enew(list)); }
    /// As for a command.
    void enew(const UserEvent&) & = delete;
    void enew(const UserEvent&) && = delete;
    void enew(const std::vector<Event>&) & = delete;
    void enew(const std::vector<Event>&) && = delete;
    void enew(std::initializer_list<Event>) & = delete;
    void enew(std::initializer_list<Event>) && = delete;

    [[nodiscard]] std::size_t len() const noexcept { return steps_.size(); }
    [[nodiscard]] std::size_t size() const noexcept { return len(); }
    [[nodiscard]] bool empty() const noexcept { return steps_.empty(); }

    /// Sends the steps, none of them blocking. If any borrows host memory, it then waits once, for all.
    void enq(Site site = Site::current()) const;
    /// The future stands for the whole chain, and borrows what its steps borrow.
    Future<void> enq_async(Site site = Site::current()) const;

private:
    void append(const detail::Operation& step);
    void append(detail::OperationPtr step);
    void append(const Chain& other);
    [[nodiscard]] MarkerCmd marker_for_events() const;

    Queue queue_;
    detail::Boxed<detail::CommandExtras> events_;
    std::vector<detail::OperationPtr> steps_;
    /// The cache refers to the steps, and so is declared last, to be destroyed first.
    detail::Ref<detail::ChainCache> cache_;
};

} // namespace oclpp
