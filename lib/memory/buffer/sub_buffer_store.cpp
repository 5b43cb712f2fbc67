#include "memory/buffer/sub_buffer_store.hpp"

#include "runtime/queue_state.hpp"
#include "runtime/schedule/wait.hpp"

#include <algorithm>
#include <deque>
#include <thread>

namespace oclpp::detail {

Handle<cl_mem> create_sub_buffer(cl_mem root, cl_mem_flags flags, const cl_buffer_region& region) {
    return create("clCreateSubBuffer", clCreateSubBuffer, root, flags,
                  cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
}

SubBufferStore::~SubBufferStore() {
    if (!kept_.empty()) {
        reporting([this] { wait_for_driver_work(); });
    }
    for (; !by_age_.empty(); by_age_.pop_back()) {
        kept_.erase(by_age_.back());
    }
}

template <class Action>
void SubBufferStore::between_commands(Action action) {
    for (const auto start = Clock::now();; nap(nap_after(start))) {
        const std::scoped_lock roster(context_.roster_mutex);
        std::unique_lock<LightMutex> solo;
        if (context_.queues.size() == 1) {
            solo = std::unique_lock(context_.queues.front()->mutex);
        }
        const auto graph_lock = lock_graph();
        tracker_.keeps_calls_short = tracker_.driver_calls != 0;
        if (!tracker_.keeps_calls_short) {
            action();
            return;
        }
    }
}

SubBufferStore::Kept SubBufferStore::get(cl_mem_flags flags, const cl_buffer_region& region) {
    const std::scoped_lock lock(mutex_);
    const Key key{flags, region.origin, region.origin + region.size};
    if (const auto found = kept_.find(key); found != kept_.end()) {
        return found->second;
    }
    if (kept_.size() >= release_at_) {
        wait_for_driver_work();
        between_commands([this] { release_unused(); });
    }
    Kept made;
    between_commands(
        [&] { made = std::make_shared<const Handle<cl_mem>>(create_sub_buffer(root_, flags, region)); });
    by_age_.push_back(key);
    return kept_[key] = made;
}

void SubBufferStore::wait_for_driver_work() {
    std::vector<Ref<Node>> users = users_with_events(tracker_, context_);
    {
        // Held commands are not waited for: they may be waiting for this thread.
        const auto graph_lock = lock_graph();
        std::erase_if(users, [](const Ref<Node>& node) { return node->stage != Stage::sent; });
    }
    for (const Ref<Node>& user : users) {
        wait_until_over(*user);
    }
}

void SubBufferStore::release_unused() {
    if (tracker_.users().empty()) {
        std::deque<Key> staying;
        for (; !by_age_.empty(); by_age_.pop_back()) {
            const Key& key = by_age_.back();
            const auto overlaps = [&](const Key& other) {
                return other.begin < key.end && key.begin < other.end;
            };
            if (kept_[key].use_count() != 1 || std::ranges::any_of(staying, overlaps)) {
                staying.push_front(key);
            } else {
                kept_.erase(key);
            }
        }
        by_age_.assign(staying.begin(), staying.end());
    }
    release_at_ = kept_.size() + least_to_release;
}

} // namespace oclpp::detail
