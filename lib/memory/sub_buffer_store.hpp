#pragma once

#include "runtime/tracker.hpp"

#include <map>

namespace oclpp::detail {

/// Keeps a root's sub-buffers until no command uses any part of the root, for drivers that crash if one is
/// released earlier. Meanwhile they are reused.
class SubBufferStore {
public:
    using Kept = std::shared_ptr<const Handle<cl_mem>>;

    SubBufferStore(cl_mem root, Tracker& tracker, ContextState& context)
        : root_(root), tracker_(tracker), context_(context) {}
    SubBufferStore(const SubBufferStore&) = delete;
    SubBufferStore& operator=(const SubBufferStore&) = delete;
    ~SubBufferStore();

    /// The sub-buffer counts as in use for as long as the result is held.
    Kept get(cl_mem_flags flags, const cl_buffer_region& region);

private:
    void release_unused();

    static constexpr std::size_t least_to_release = 256;

    cl_mem root_;
    Tracker& tracker_;
    ContextState& context_;
    std::mutex mutex_;
    std::map<std::tuple<cl_mem_flags, std::size_t, std::size_t>, Kept> kept_;
    std::size_t release_at_ = least_to_release;
};

Handle<cl_mem> create_sub_buffer(cl_mem root, cl_mem_flags flags, const cl_buffer_region& region);

} // namespace oclpp::detail
