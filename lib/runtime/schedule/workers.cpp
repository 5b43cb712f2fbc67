#include "runtime/schedule/workers.hpp"

#include "base/check.hpp"

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>

namespace oclpp::detail {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

class Executor {
public:
    void post(Callback<void()> task, bool urgent) {
        const std::scoped_lock lock(mutex_);
        tasks_.insert(urgent ? tasks_.begin() : tasks_.end(), std::move(task));
        if (idle_ == 0) {
            add_worker();
        }
        wake_.notify_one();
    }

    void drain(bool again) {
        exiting = true;
        std::unique_lock lock(mutex_);
        if (!on_worker() && (again || !gave_up_)) {
            gave_up_ =
                !drained_.wait_for(lock, grace_at_exit, [this] { return running_ == 0 && tasks_.empty(); });
        }
    }

    std::atomic<bool> exiting = false;

private:
    /// Up to this many tasks start at once. More start only if those seem to be blocked.
    static constexpr int eager_workers = 4;
    static constexpr auto patience = 1ms;
    static constexpr auto idle_life = 500ms;
    static constexpr auto grace_at_exit = 2s;

    void add_worker() {
        if (!std::exchange(exit_hook_set_, true)) {
            // Registered after the drivers' own handlers, and so run before them.
            (void)std::atexit([] { immortal<Executor>().drain(false); });
        }
        try {
            std::thread([this] { work(); }).detach();
            ++idle_;
        } catch (const std::system_error&) {
            if (running_ == 0) {
                throw;
            }
        }
    }

    void work() {
        on_worker() = true;
        std::unique_lock lock(mutex_);
        while (wake_.wait_for(lock, idle_life, [this] { return !tasks_.empty(); })) {
            const auto stalled_at = last_start_ + patience;
            if (running_ >= eager_workers && Clock::now() < stalled_at) {
                wake_.wait_until(lock, stalled_at);
                continue;
            }
            Callback<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            last_start_ = Clock::now();
            ++running_;
            if (--idle_ == 0 && !tasks_.empty()) {
                add_worker();
            }
            lock.unlock();
            reporting(task);
            task = nullptr;
            lock.lock();
            ++idle_;
            if (--running_ == 0) {
                drained_.notify_all();
            }
        }
        --idle_;
    }

    static bool& on_worker() {
        thread_local bool flag = false;
        return flag;
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::condition_variable drained_;
    std::deque<Callback<void()>> tasks_;
    Clock::time_point last_start_;
    int idle_ = 0;
    int running_ = 0;
    bool exit_hook_set_ = false;
    bool gave_up_ = false;
};

} // namespace

void post(Callback<void()> task) {
    immortal<Executor>().post(std::move(task), false);
}

void post_urgent(Callback<void()> task) {
    immortal<Executor>().post(std::move(task), true);
}

void drain_tasks() {
    immortal<Executor>().drain(true);
}

bool exiting() noexcept {
    return immortal<Executor>().exiting;
}

} // namespace oclpp::detail
