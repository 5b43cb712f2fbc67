#include "runtime/shutdown.hpp"

#include "base/registry.hpp"
#include "base/thread_end.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/workers.hpp"

#include <map>

#ifdef __linux__
#include <unistd.h>
#endif

namespace oclpp::detail {
namespace {

constexpr std::chrono::seconds longest_wait{30};
/// Another thread may never stop enqueueing.
constexpr int most_rounds = 16;

/// Markers behind the last commands of queues, whose end has yet to be seen.
std::atomic<std::size_t> outstanding = 0;
std::atomic<bool> main_has_ended = false;

#ifdef __linux__
const pid_t own_process = getpid();
#endif

/// A child of `fork` has none of the driver's threads, and Windows stops them before it tears the driver
/// down.
bool has_to_wait() noexcept {
#ifdef __linux__
    return !main_has_ended && getpid() == own_process;
#else
    return false;
#endif
}

/// False if no queue had been given anything since the last time.
bool finish_all_queues(std::map<std::size_t, std::uint64_t>& sent_before, Clock::time_point deadline) {
    bool any_sent = outstanding != 0;
    for (const Ref<QueueState>& queue : Registry<QueueState>::all()) {
        const std::scoped_lock lock(queue->mutex);
        const auto sent = [&] {
            const auto graph = lock_graph();
            return queue->lane->sent_count;
        };
        if (queue->stand_in || sent() != sent_before[queue->number]) {
            any_sent = finish_before_exit(*queue) || any_sent;
            sent_before[queue->number] = sent();
        }
    }
    for (const auto start = Clock::now(); outstanding != 0 && Clock::now() < deadline;) {
        nap(nap_after(start));
    }
    return any_sent;
}

[[maybe_unused]] void end_main() noexcept {
    if (!has_to_wait()) {
        return;
    }
    reporting([] {
        const auto deadline = Clock::now() + longest_wait;
        std::map<std::size_t, std::uint64_t> sent_before;
        finish_all_queues(sent_before, deadline);
        // What has just ended may have continuations, which enqueue more.
        for (int round = 0; round < most_rounds && Clock::now() < deadline; ++round) {
            drain_tasks();
            if (!finish_all_queues(sent_before, deadline)) {
                break;
            }
        }
    });
    main_has_ended = true;
}

#ifdef __linux__
const bool hooked = gettid() == own_process && run_at_thread_end<end_main>();
#else
constexpr bool hooked = false;
#endif

} // namespace

bool finish_before_exit(QueueState& queue) {
    if (!hooked || !has_to_wait() || !queue.device().quirks.must_be_idle_at_exit) {
        return false;
    }
    const Ref<Node> marker = queue.open_stand_in();
    queue.seal();
    ++outstanding;
    when_settled(marker, [] { --outstanding; });
    return true;
}

} // namespace oclpp::detail
