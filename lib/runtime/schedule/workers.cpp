#include "runtime/schedule/workers.hpp"

#include "base/condition.hpp"
#include "base/immortal.hpp"
#include "base/thread_clock.hpp"
#include "driver/fork.hpp"

#include <algorithm>
#include <list>
#include <thread>

namespace oclpp::detail {
namespace {

using namespace std::chrono_literals;

class Workers;
thread_local Workers* pool_of_this_thread = nullptr;

class Workers {
public:
    explicit Workers(std::size_t at_least) noexcept
        : usual_(std::max<std::size_t>(at_least, core_count())), allowed_(usual_) {}

    void post(JobList& jobs, bool first) noexcept {
        bool refused = false;
        {
            const Locked lock(mutex_);
            if (first) {
                jobs.append(jobs_);
            }
            jobs_.append(jobs);
            has_jobs_ = true;
            refused = !find_worker() && threads_.empty() && !missing_.exchange(true);
        }
        if (refused) {
            reporting([] {
                refuse(CL_OUT_OF_HOST_MEMORY,
                       "the system refused to start a thread; until it allows one, held commands and "
                       "continuations run only while some thread waits for them");
            });
        }
    }

    [[nodiscard]] bool is_missing() const noexcept { return missing_; }

    void help() noexcept {
        JobList jobs;
        if (const Locked lock(mutex_); missing_ && !find_worker()) {
            jobs.append(jobs_);
            has_jobs_ = false;
        }
        while (!jobs.empty()) {
            reporting([&] { jobs.pop().run(); });
        }
        const Locked lock(mutex_);
        missing_ = threads_.empty() && !jobs_.empty();
    }

    [[nodiscard]] bool is_idle() noexcept {
        const Locked lock(mutex_);
        return jobs_.empty() && running_ == (pool_of_this_thread == this ? 1U : 0U);
    }

    std::atomic<std::size_t> waiting_for_host = 0;

private:
    using Threads = std::list<ThreadClock>;

    static constexpr std::size_t limit = 128;
    /// While jobs wait, the pool is looked at this often, and grows by at most one.
    static constexpr auto tick = 10ms;
    static constexpr auto idle_life = 500ms;

    /// Sees to it that an idle thread looks at the jobs. False if there is none and none can be started.
    bool find_worker() noexcept OCLPP_REQUIRES(mutex_) {
        if (threads_.size() > running_) {
            if (!spinning_ && !supervising_) {
                woken_.wake_one();
            }
            return true;
        }
        Threads added;
        try {
            std::thread([this, self = added.emplace(added.end())] { work(self); }).detach();
        } catch (const std::exception&) {
            return false;
        }
        threads_.splice(threads_.end(), added);
        missing_ = false;
        return true;
    }

    void work(Threads::iterator self) noexcept {
        pool_of_this_thread = this;
        const Locked lock(mutex_);
        self->follow_this_thread();
        while (wait_for_job()) {
            JobList::Taken job = jobs_.pop();
            has_jobs_ = !jobs_.empty();
            ++running_;
            ++jobs_started_;
            if (!jobs_.empty()) {
                find_worker();
            }
            {
                const Unlocked unlocked(mutex_);
                reporting([&] { job.run(); });
                job = {};
            }
            allowed_ = --running_ == 0 ? usual_ : allowed_;
            // In a loop of short continuations, the next comes sooner than a thread could be woken.
            if (jobs_.empty() && !std::exchange(spinning_, true)) {
                {
                    const Unlocked unlocked(mutex_);
                    spin_briefly([this] { return has_jobs_.load(std::memory_order_relaxed); });
                }
                spinning_ = false;
            }
        }
        threads_.erase(self);
    }

    /// False if this thread is no longer needed.
    bool wait_for_job() noexcept OCLPP_REQUIRES(mutex_) {
        const auto give_up_at = Clock::now() + idle_life;
        while (jobs_.empty() || running_ >= allowed_) {
            if (!jobs_.empty() && !supervising_) {
                supervise();
            } else if (Clock::now() < give_up_at) {
                woken_.wait_until(mutex_, give_up_at);
            } else {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] std::chrono::nanoseconds time_worked() const noexcept OCLPP_REQUIRES(mutex_) {
        std::chrono::nanoseconds sum{};
        for (const ThreadClock& thread : threads_) {
            sum += thread.elapsed();
        }
        return sum;
    }

    /// Lets a tick pass while all the threads that are allowed are busy, and decides whether more would help.
    void supervise() noexcept OCLPP_REQUIRES(mutex_) {
        const auto worked_before = time_worked();
        const std::uint64_t started_before = jobs_started_;
        supervising_ = true;
        {
            const Unlocked unlocked(mutex_);
            nap(tick);
        }
        supervising_ = false;
        stalled_for_ = jobs_started_ == started_before ? stalled_for_ + tick : 0ms;
        const bool are_blocked = (time_worked() - worked_before) * 4 < tick * core_count();
        // Threads that spin until a later job has run look as if they computed.
        const bool are_stuck = stalled_for_ >= 1s * (1 + allowed_ - usual_);
        if (running_ < allowed_ || jobs_.empty()) {
            return;
        }
        if (waiting_for_host >= running_ ||
            (running_ < std::max(limit, usual_) && (are_blocked || are_stuck))) {
            allowed_ = running_ + 1;
        } else if (!are_blocked && stalled_for_ == 0ms) {
            allowed_ = std::max(usual_, allowed_ - 1);
        }
    }

    const std::size_t usual_;
    LightMutex mutex_;
    Condition woken_;
    JobList jobs_ OCLPP_GUARDED_BY(mutex_);
    std::atomic<bool> has_jobs_ = false;
    std::atomic<bool> missing_ = false;
    Threads threads_ OCLPP_GUARDED_BY(mutex_);
    /// How many jobs are running, and how many may.
    std::size_t running_ OCLPP_GUARDED_BY(mutex_) = 0;
    std::size_t allowed_ OCLPP_GUARDED_BY(mutex_);
    std::uint64_t jobs_started_ OCLPP_GUARDED_BY(mutex_) = 0;
    std::chrono::milliseconds stalled_for_ OCLPP_GUARDED_BY(mutex_){};
    /// An idle thread is awake, and will look at the jobs by itself.
    bool spinning_ OCLPP_GUARDED_BY(mutex_) = false;
    bool supervising_ OCLPP_GUARDED_BY(mutex_) = false;
};

struct Pools {
    Workers user{2};
    /// Transfers sleep while they wait for the device, and must not keep each other from starting.
    Workers service{8};
};

} // namespace

void post(Pool pool, JobList& jobs, bool first) noexcept {
    if (!is_forked_child) {
        (pool == Pool::user ? immortal<Pools>().user : immortal<Pools>().service).post(jobs, first);
    }
}

void post(Callback<void()> closure) {
    JobList jobs;
    jobs.push(std::move(closure));
    post(Pool::user, jobs);
}

bool is_service_thread() noexcept {
    return pool_of_this_thread == &immortal<Pools>().service;
}

bool workers_are_missing() noexcept {
    return immortal<Pools>().user.is_missing() || immortal<Pools>().service.is_missing();
}

void do_work_of_missing_workers() noexcept {
    immortal<Pools>().service.help();
    immortal<Pools>().user.help();
}

WaitingForHost::WaitingForHost() noexcept {
    if (pool_of_this_thread != nullptr) {
        ++pool_of_this_thread->waiting_for_host;
    }
}

WaitingForHost::~WaitingForHost() {
    if (pool_of_this_thread != nullptr) {
        --pool_of_this_thread->waiting_for_host;
    }
}

bool workers_are_idle() noexcept {
    // A job of one pool may hand its work to the other just as this looks.
    auto& pools = immortal<Pools>();
    return pools.user.is_idle() && pools.service.is_idle() && pools.user.is_idle();
}

} // namespace oclpp::detail
