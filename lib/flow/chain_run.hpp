#pragma once

// Sending the steps of a chain: through their replays where that is possible, and otherwise one by one.

#include "runtime/event_state.hpp"
#include "runtime/schedule/direct.hpp"

namespace oclpp::detail {

/// What a chain has found out about its steps. It is valid until a step is added.
struct ChainCache final : Shared {
    /// The first run whose steps are valid sets this, and then fills the cache.
    std::atomic<bool> has_run = false;
    /// `queue` and `borrows` may be read once this is set.
    std::atomic<bool> is_filled = false;
    /// The queue of all the steps, if they have one and may all be direct commands.
    Queue queue;
    /// A step borrows host memory.
    bool borrows = false;

    /// One for each step. The lock of `queue` guards them.
    std::vector<std::unique_ptr<Replay>> replays;
};

struct ChainParts {
    /// There is at least one.
    std::span<const OperationPtr> steps;
    const Queue& queue;
    /// The chain's own `ewait` and `enew`.
    const CommandExtras& events;
    ChainCache& cache;
};

void run_chain(const ChainParts& chain, Site site);
Pending run_chain_async(const ChainParts& chain, Site site);

void add_waits(Operation& step, const CommandExtras& from);
void add_fills(Operation& step, const CommandExtras& from);

} // namespace oclpp::detail
