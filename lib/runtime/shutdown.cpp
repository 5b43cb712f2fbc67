#include "runtime/shutdown.hpp"

#include "base/immortal.hpp"
#include "base/registry.hpp"
#include "driver/fork.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/completion.hpp"
#include "runtime/schedule/workers.hpp"

#include <algorithm>
#include <cstdlib>

#ifdef __linux__
#include <unistd.h>
#endif

namespace oclpp::detail {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_wait_for_drivers = 30s;
constexpr auto longest_wait_for_workers = 2s;
/// Another thread may never stop enqueueing.
constexpr int most_rounds = 16;

enum class Phase : std::uint8_t { running, shutting_down, shut_down };
constinit std::atomic<Phase> phase = Phase::running;
constinit std::array<std::atomic<void (*)()>, 2> steps{};

struct BusyDrivers {
    /// Each completion that the exit must wait for keeps a copy, so the use count tells whether any is left.
    std::shared_ptr<const char> counter = std::make_shared<char>();
};

/// False if `limit` passed first.
template <class Predicate>
bool sleep_until(Clock::time_point limit, Predicate is_ready) {
    for (const Clock::time_point start = Clock::now(); !is_ready(); nap(nap_after(start))) {
        if (Clock::now() >= limit) {
            return false;
        }
    }
    return true;
}

/// Gives whether any driver had work left.
bool wait_for_busy_drivers(Clock::time_point limit) {
    for (const Ref<QueueState>& queue : Registry<QueueState>::all()) {
        finish_before_exit(*queue->core);
    }
    const auto are_idle = [] { return immortal<BusyDrivers>().counter.use_count() == 1; };
    return !are_idle() && sleep_until(limit, are_idle);
}

void let_work_end(bool of_drivers_too) {
    // Work that has outlasted one wait is not waited for again.
    static constinit bool has_given_up = false;
    const Clock::time_point limit = Clock::now() + longest_wait_for_drivers;
    if (of_drivers_too) {
        wait_for_busy_drivers(limit);
    }
    // What has just ended may have continuations, which enqueue more.
    for (int round = 0; round < most_rounds; ++round) {
        has_given_up =
            has_given_up || !sleep_until(Clock::now() + longest_wait_for_workers, workers_are_idle);
        if (!of_drivers_too || !wait_for_busy_drivers(limit)) {
            break;
        }
    }
}

void run_step(ShutdownStep step) {
    if (void (*const action)() = steps.at(static_cast<std::size_t>(step))) {
        reporting(action);
    }
}

/// The sequence runs when the main thread ends, which is before any static object is destroyed, and so while
/// drivers and their compilers are whole. It runs again from `atexit`, for what static objects have started
/// since, and for an exit from another thread.
void shut_down(bool main_is_ending) noexcept {
    // A child of `fork` has none of the threads that would do the work.
    if (is_forked_child) {
        return;
    }
    phase = std::max(phase.load(), Phase::shutting_down);
#ifdef __linux__
    reporting([&] { let_work_end(main_is_ending); });
#else
    // Windows stops a driver's threads before it tears the driver down.
    reporting([] { let_work_end(false); });
#endif
    run_step(main_is_ending ? ShutdownStep::store_programs : ShutdownStep::write_trace);
    phase = Phase::shut_down;
}

bool hook_main_thread() noexcept {
#ifdef __linux__
    // Another thread may load the library, and end long before the process.
    if (gettid() != getpid()) {
        return false;
    }
#endif
    struct Hook {
        ~Hook() { shut_down(true); }
    };
    thread_local const Hook hook;
    return true;
}

[[maybe_unused]] const bool is_main_thread_hooked = hook_main_thread();

} // namespace

void at_shutdown(ShutdownStep step, void (*action)()) noexcept {
    steps.at(static_cast<std::size_t>(step)) = action;
}

void prepare_shutdown() noexcept {
    static constinit std::atomic<bool> is_prepared = false;
    if (!is_prepared.exchange(true)) {
        (void)std::atexit([] { shut_down(false); });
    }
}

void finish_before_exit(QueueCore& queue) {
    if (queue.device().quirks.must_be_idle_at_exit) {
        retire_after(Completion::of(queue), immortal<BusyDrivers>().counter);
    }
}

bool is_shutting_down() noexcept {
    return phase != Phase::running;
}

bool has_shut_down() noexcept {
    return phase == Phase::shut_down;
}

} // namespace oclpp::detail
