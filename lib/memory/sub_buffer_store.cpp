#include "memory/sub_buffer_store.hpp"

#include "runtime/queue_state.hpp"
#include "runtime/wait.hpp"

#include <algorithm>

namespace oclpp::detail {

Handle<cl_mem> create_sub_buffer(cl_mem root, cl_mem_flags flags, const cl_buffer_region& region) {
    return create("clCreateSubBuffer", clCreateSubBuffer, root, flags,
                  cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
}

SubBufferStore::~SubBufferStore() {
    if (!kept_.empty()) {
        reporting([this] { release_unused(); });
    }
}

SubBufferStore::Kept SubBufferStore::get(cl_mem_flags flags, const cl_buffer_region& region) {
    std::unique_lock lock(mutex_);
    if (kept_.size() >= release_at_) {
        lock.unlock();
        release_unused();
        lock.lock();
    }
    if (kept_.empty()) {
        const auto graph_lock = lock_graph();
        tracker_.records_everything = true;
    }
    const std::tuple key{flags, region.origin, region.size};
    if (!kept_.contains(key)) {
        kept_[key] = std::make_shared<const Handle<cl_mem>>(create_sub_buffer(root_, flags, region));
    }
    return kept_[key];
}

void SubBufferStore::release_unused() {
    // Held commands are not waited for: they may be waiting for this thread.
    const auto with_driver = [](const Ref<Node>& node) {
        return node->stage == Stage::sent || (node->stage == Stage::held && node->released);
    };
    std::vector<Ref<Node>> users = users_with_events(tracker_, context_);
    {
        const auto graph_lock = lock_graph();
        std::erase_if(users, [](const Ref<Node>& node) { return node->stage != Stage::sent; });
    }
    for (const Ref<Node>& user : users) {
        wait_until_over(*user);
    }
    const std::scoped_lock lock(mutex_);
    const auto graph_lock = lock_graph();
    if (std::ranges::none_of(tracker_.users(), with_driver)) {
        std::erase_if(kept_, [](const auto& entry) { return entry.second.use_count() == 1; });
    }
    release_at_ = kept_.size() + least_to_release;
}

} // namespace oclpp::detail
