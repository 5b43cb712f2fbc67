#include "runtime/schedule/watcher.hpp"

#include "base/immortal.hpp"
#include "driver/fork.hpp"
#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/workers.hpp"
#include "runtime/shutdown.hpp"

#include <algorithm>
#include <list>
#include <thread>

namespace oclpp::detail {
namespace {

using DelayedReleases = std::list<std::pair<Clock::time_point, std::shared_ptr<const void>>>;

/// The oldest unfinished command that one sweep has seen, for a few in-order queues.
class BusyQueues {
public:
    /// If so, the command can't be over, and needs no look.
    [[nodiscard]] bool is_behind_unfinished(const CommandNode& node) const {
        const auto& [queue, position] = seen_[node.queue->id % seen_.size()];
        return queue == node.queue->id && position < node.position;
    }
    void note_unfinished(const CommandNode& node) {
        if (node.queue->in_order) {
            seen_[node.queue->id % seen_.size()] = {node.queue->id, node.position};
        }
    }

private:
    std::array<std::pair<std::uint64_t, std::uint64_t>, 32> seen_{};
};

/// A job of the service pool, for as long as it has something to watch.
class Watcher final : public Shared {
public:
    void add(JobList& nodes, DelayedReleases& releases, bool closely) noexcept {
        {
            const Locked lock(mutex_);
            arrivals_.append(nodes);
            releases_.splice(releases_.end(), releases);
            closely_ = closely_ || closely;
            if (std::exchange(running_, true)) {
                return;
            }
        }
        start();
    }

private:
    static constexpr std::chrono::milliseconds longest_rest{5};

    void start() noexcept {
        JobList jobs;
        jobs.push(job_, *this, [](Shared& self) { static_cast<Watcher&>(self).run(); });
        post(Pool::service, jobs, true);
    }

    void run() {
        Clock::time_point last_news;
        Clock::time_point alert_until;
        for (bool has_work = true;;) {
            const auto now = Clock::now();
            DelayedReleases due;
            {
                const Locked lock(mutex_);
                if (arrivals_.empty() && releases_.empty() && !has_work) {
                    running_ = false;
                    return;
                }
                last_news = arrivals_.empty() ? last_news : now;
                alert_until = std::exchange(closely_, false) ? now + brief_spin : alert_until;
                watched_.append(arrivals_);
                const auto first_later =
                    std::ranges::find_if(releases_, [&](const auto& entry) { return entry.first > now; });
                due.splice(due.end(), releases_, releases_.begin(), first_later);
            }
            due.clear();
            bool progress = false;
            has_work = sweep(progress);
            last_news = progress ? now : last_news;
            rest(now, last_news, alert_until);
            if (has_work && !is_service_thread()) {
                // A waiting thread stands in for a missing worker, and has to go back to its own wait.
                start();
                return;
            }
        }
    }

    static void rest(Clock::time_point sweep_began, Clock::time_point last_news,
                     Clock::time_point alert_until) {
        const auto now = Clock::now();
        if (now < alert_until) {
            std::this_thread::yield();
        } else {
            // A long sweep earns a long rest, so that many events can't take a whole core.
            nap(std::max(nap_after(last_news), std::min<Clock::duration>(now - sweep_began, longest_rest)));
        }
    }

    /// Gives whether anything is left that is worth waiting for.
    bool sweep(bool& progress) noexcept {
        bool has_work = false;
        BusyQueues busy;
        JobList nodes;
        nodes.append(watched_);
        while (!nodes.empty()) {
            const JobList::Taken taken = nodes.pop();
            auto& node = taken.as<Node>();
            const bool is_sent = node.stage == Stage::sent;
            if (!is_sent || !busy.is_behind_unfinished(as_command(node))) {
                if (DeferredActions then; poll(node, then) <= CL_COMPLETE) {
                    progress = true;
                    continue;
                }
                if (is_sent) {
                    busy.note_unfinished(as_command(node));
                }
            }
            watched_.push(node.watch_job, node);
            // At exit, nobody is left to finish a user event.
            has_work = has_work || is_sent || !is_shutting_down();
        }
        return has_work;
    }

    LightMutex mutex_;
    JobList arrivals_ OCLPP_GUARDED_BY(mutex_);
    DelayedReleases releases_ OCLPP_GUARDED_BY(mutex_);
    bool closely_ OCLPP_GUARDED_BY(mutex_) = false;
    bool running_ OCLPP_GUARDED_BY(mutex_) = false;

    // Only the thread that has set `running_`, and then the job, touch these.
    Job job_;
    JobList watched_;
};

} // namespace

void give_to_watcher(JobList& nodes, bool closely) noexcept {
    if (DelayedReleases none; !is_forked_child) {
        immortal<Watcher>().add(nodes, none, closely);
    }
}

void release_at(Clock::time_point time, std::shared_ptr<const void> driver_object) {
    DelayedReleases one;
    one.emplace_back(time, std::move(driver_object));
    if (JobList none; !is_forked_child) {
        immortal<Watcher>().add(none, one, false);
    }
}

} // namespace oclpp::detail
