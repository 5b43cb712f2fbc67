#include "memory/buffer/sub_buffer_store.hpp"

#include "runtime/schedule/completion.hpp"
#include "runtime/schedule/scheduler.hpp"

#include <algorithm>

namespace oclpp::detail {

Handle<cl_mem> create_sub_buffer(cl_mem root, cl_mem_flags flags, const cl_buffer_region& region) {
    return create("clCreateSubBuffer", clCreateSubBuffer, root, flags,
                  cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
}

SubBufferStore::~SubBufferStore() {
    if (!kept_.empty()) {
        reporting([this] { Completion::of(tracker_).wait(); });
    }
    for (; !by_age_.empty(); by_age_.pop_back()) {
        kept_.erase(by_age_.back());
    }
}

SubBufferStore::Kept SubBufferStore::get(cl_mem_flags flags, const cl_buffer_region& region) {
    const std::scoped_lock lock(mutex_);
    const Key key{flags, region.origin, region.origin + region.size};
    if (const auto found = kept_.find(key); found != kept_.end()) {
        return found->second;
    }
    if (kept_.size() >= release_at_) {
        Completion::of(tracker_).wait();
        between_commands(context_, tracker_, [this] { release_unused(); });
    }
    Kept made;
    between_commands(context_, tracker_, [&] {
        made = std::make_shared<const Handle<cl_mem>>(create_sub_buffer(root_, flags, region));
    });
    by_age_.push_back(key);
    return kept_[key] = made;
}

void SubBufferStore::release_unused() {
    if (is_idle(tracker_)) {
        std::vector<Key> staying;
        for (; !by_age_.empty(); by_age_.pop_back()) {
            const Key& key = by_age_.back();
            const auto overlaps = [&](const Key& other) {
                return other.begin < key.end && key.begin < other.end;
            };
            if (kept_[key].use_count() != 1 || std::ranges::any_of(staying, overlaps)) {
                staying.push_back(key);
            } else {
                kept_.erase(key);
            }
        }
        by_age_.assign(staying.rbegin(), staying.rend());
    }
    release_at_ = kept_.size() + least_to_release;
}

} // namespace oclpp::detail
