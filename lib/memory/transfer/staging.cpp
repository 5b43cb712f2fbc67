#include "memory/transfer/pinned_block.hpp"
#include "memory/transfer/staging_engine.hpp"

namespace oclpp {
using namespace detail;
namespace {

/// Below this, waking the workers costs more than they save.
constexpr std::size_t smallest_worth_staging = std::size_t{4} << 20U;
constexpr std::size_t least_memory_bytes = 8192;
constexpr std::size_t most_threads = 256;

/// Until some context stages everything, a small transfer need not look its engine up.
std::atomic<bool> ever_forced = false;

class CurrentEngine {
public:
    explicit CurrentEngine(const ContextState& context)
        : engine_(std::make_shared<StagingEngine>(context, StagingOptions{})) {}

    std::shared_ptr<StagingEngine> get() {
        const std::scoped_lock lock(mutex_);
        return engine_;
    }
    /// Commands that were enqueued before keep the old engine alive until they are done.
    void replace(std::shared_ptr<StagingEngine> engine) {
        const std::scoped_lock lock(mutex_);
        engine_.swap(engine);
    }

private:
    std::mutex mutex_;
    std::shared_ptr<StagingEngine> engine_;
};

} // namespace

std::shared_ptr<StagingEngine> detail::staging_for(ContextState& context, std::size_t device_index,
                                                   MemFlags flags, std::span<const std::byte> host) {
    const bool worthwhile = host.size() >= smallest_worth_staging &&
                            !context.devices[device_index].shares_host_memory &&
                            !has_any(flags, MemFlags::use_host_ptr);
    if (!worthwhile && !ever_forced.load(std::memory_order_relaxed)) {
        return nullptr;
    }
    const std::shared_ptr<StagingEngine> engine = context.attachment<CurrentEngine>().get();
    const StagingMode mode = engine->options().mode;
    const bool wanted = mode == StagingMode::always || (mode == StagingMode::automatic && worthwhile);
    return wanted && !host.empty() && !engine->pinning_failed() && !PinnedRange::covers(host) ? engine
                                                                                              : nullptr;
}

void set_staging(const Context& context, const StagingOptions& options, Site site) {
    located(site, [&] {
        if (options.memory_bytes < least_memory_bytes || options.threads > most_threads) {
            refuse(CL_INVALID_VALUE, "staging needs at least ", least_memory_bytes, " bytes and at most ",
                   most_threads, " threads, but was given ", options.memory_bytes, " and ", options.threads,
                   "; StagingMode::never turns it off");
        }
        ContextState& state = state_of(context);
        if (options.mode == StagingMode::always) {
            ever_forced = true;
        }
        state.attachment<CurrentEngine>().replace(std::make_shared<StagingEngine>(state, options));
    });
}

StagingOptions staging_options(const Context& context) {
    return state_of(context).attachment<CurrentEngine>().get()->options();
}

StagingStats staging_stats(const Context& context) {
    return state_of(context).attachment<CurrentEngine>().get()->stats();
}

} // namespace oclpp
