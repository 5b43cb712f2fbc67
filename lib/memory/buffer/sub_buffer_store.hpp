#pragma once

#include "runtime/schedule/tracker.hpp"

#include <map>

namespace oclpp::detail {

/// Makes and releases a root's sub-buffers, for drivers that crash if that is at the wrong time. One is made
/// while no thread is enqueueing on any part of the root. It is released while no command uses any part, and
/// never before a younger one that overlaps it. Meanwhile it is reused.
class SubBufferStore {
public:
    using Kept = std::shared_ptr<const Handle<cl_mem>>;

    SubBufferStore(cl_mem root, Tracker& tracker, ContextState& context)
        : root_(root), tracker_(tracker), context_(context) {
        tracker.records_everything = true;
    }
    SubBufferStore(const SubBufferStore&) = delete;
    SubBufferStore& operator=(const SubBufferStore&) = delete;
    ~SubBufferStore();

    /// The sub-buffer counts as in use for as long as the result is held.
    Kept get(cl_mem_flags flags, const cl_buffer_region& region);

private:
    struct Key {
        cl_mem_flags flags;
        std::size_t begin;
        std::size_t end;
        friend auto operator<=>(const Key&, const Key&) = default;
    };

    void release_unused();

    static constexpr std::size_t least_to_release = 256;

    cl_mem root_;
    Tracker& tracker_;
    ContextState& context_;
    std::mutex mutex_;
    std::map<Key, Kept> kept_;
    /// Oldest first.
    std::vector<Key> by_age_;
    std::size_t release_at_ = least_to_release;
};

Handle<cl_mem> create_sub_buffer(cl_mem root, cl_mem_flags flags, const cl_buffer_region& region);

} // namespace oclpp::detail
