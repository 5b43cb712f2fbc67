#include "runtime/schedule/watcher.hpp"

#include "runtime/schedule/wait.hpp"
#include "runtime/schedule/workers.hpp"

#include <algorithm>
#include <map>

namespace oclpp::detail {
namespace {

class Monitor {
public:
    void add(Node& node) {
        const std::scoped_lock lock(mutex_);
        arrivals_.emplace_back(&node);
        if (!running_) {
            post_urgent([this] { run(); });
            running_ = true;
        }
    }

private:
    void run() {
        auto last_news = Clock::now();
        std::unique_lock lock(mutex_);
        while (!arrivals_.empty() || has_work()) {
            std::vector<Ref<Node>> arrived = std::exchange(arrivals_, {});
            lock.unlock();
            const auto start = Clock::now();
            const bool any_arrived = !arrived.empty();
            file(std::move(arrived));
            if (sweep() || any_arrived) {
                last_news = start;
            }
            // A long sweep earns a long rest, so that many unordered events can't take a whole core.
            const auto rest =
                std::max(nap_after(last_news), std::min<Clock::duration>(Clock::now() - start, longest_rest));
            nap(rest);
            lock.lock();
        }
        running_ = false;
    }

    /// At exit, a user event that nobody finished is not worth waiting for.
    [[nodiscard]] bool has_work() const {
        return !ordered_.empty() || std::ranges::any_of(unordered_, [](const Ref<Node>& node) {
            return !node->is_user_event || !exiting();
        });
    }

    void file(std::vector<Ref<Node>> arrived) {
        for (Ref<Node>& node : arrived) {
            if (node->lane && node->lane->in_order) {
                auto& lane = ordered_[node->lane.get()];
                const std::uint64_t sequence = node->sequence;
                lane.emplace(sequence, std::move(node));
            } else {
                unordered_.push_back(std::move(node));
            }
        }
    }

    static bool is_over(const Ref<Node>& node) {
        Aftermath after;
        return poll(*node, after) <= CL_COMPLETE;
    }

    bool sweep() {
        bool progress = std::erase_if(unordered_, is_over) != 0;
        for (auto& [lane, nodes] : ordered_) {
            while (!nodes.empty() && is_over(nodes.begin()->second)) {
                nodes.erase(nodes.begin());
                progress = true;
            }
        }
        std::erase_if(ordered_, [](const auto& entry) { return entry.second.empty(); });
        return progress;
    }

    static constexpr std::chrono::milliseconds longest_rest{5};

    std::mutex mutex_;
    std::vector<Ref<Node>> arrivals_;
    bool running_ = false;

    // Only the running task touches these. On an in-order queue, just the oldest command needs a look.
    std::map<const Lane*, std::multimap<std::uint64_t, Ref<Node>>> ordered_;
    std::vector<Ref<Node>> unordered_;
};

} // namespace

void watch(Node& node) {
    const bool pollable =
        node.stage == Stage::sent || (node.stage == Stage::held && node.is_user_event && node.proxy);
    if (pollable && !std::exchange(node.watched, true)) {
        immortal<Monitor>().add(node);
    }
}

void watch_if_outside(Node& node) {
    if (node.is_user_event || node.is_foreign) {
        watch(node);
    }
}

} // namespace oclpp::detail
