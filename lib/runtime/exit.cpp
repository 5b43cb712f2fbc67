#include "runtime/exit.hpp"

#include "base/registry.hpp"
#include "base/thread_end.hpp"
#include "runtime/executor.hpp"
#include "runtime/quirks.hpp"
#include "runtime/wait.hpp"

#include <thread>

#ifdef __linux__
#include <unistd.h>
#endif

namespace oclpp::detail {
namespace {

constexpr std::chrono::seconds longest_wait{30};

/// Markers behind the last commands of queues, whose end has yet to be seen.
std::atomic<std::size_t> outstanding = 0;
std::atomic<bool> main_has_ended = false;

void finish_all_queues(Clock::time_point deadline) {
    for (const Ref<QueueState>& queue : Registry<QueueState>::all()) {
        const std::scoped_lock lock(queue->mutex);
        finish_before_exit(*queue);
    }
    for (const auto start = Clock::now(); outstanding != 0 && Clock::now() < deadline;) {
        std::this_thread::sleep_for(nap_after(start));
    }
}

[[maybe_unused]] void end_main() noexcept {
    reporting([] {
        const auto deadline = Clock::now() + longest_wait;
        finish_all_queues(deadline);
        // What has just ended may have continuations, which enqueue more.
        drain_tasks();
        finish_all_queues(deadline);
    });
    main_has_ended = true;
}

/// Windows stops a driver's threads before it tears the driver down.
bool hook_end_of_main() noexcept {
#ifdef __linux__
    return gettid() == getpid() && run_at_thread_end<end_main>();
#else
    return false;
#endif
}

const bool hooked = hook_end_of_main();

} // namespace

void finish_before_exit(QueueState& queue) {
    if (!hooked || main_has_ended || !quirks::must_be_idle_at_exit(queue.device().backend)) {
        return;
    }
    const Ref<Node> marker = queue.open_stand_in();
    queue.seal();
    ++outstanding;
    when_settled(marker, [] { --outstanding; });
}

} // namespace oclpp::detail
