#include "kept_kernels.hpp"

namespace oclpp::detail {

KeptKernels::KeptKernels(const Queue& on, kernels::Tuning wanted, Site site)
    : queue(on), device(on.device()), asked(wanted), tuning(kernels::resolve(wanted, device, site)),
      compute_units(device.compute_units()),
      scratch(on, std::max<std::size_t>(BufferPool::default_cap_bytes, device.global_mem_bytes() / 8), site),
      boards_(on) {}

const Variant* KeptKernels::find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = variants_.find(key);
    return found != variants_.end() ? &found->second : nullptr;
}

const Variant& KeptKernels::build(const std::string& key, const DescribeVariant& describe, Site site) {
    // Other threads need not wait for the compiler.
    const Variant variant = build_variant(queue, asked, describe, site);
    const std::scoped_lock lock(mutex_);
    return variants_.try_emplace(key, variant).first->second;
}

Buffer<ulong> KeptKernels::clean_board(Site site) {
    const std::scoped_lock lock(mutex_);
    const std::size_t hits = boards_.stats().hits;
    Buffer<ulong> board = boards_.get<ulong>(board_words, site);
    if (boards_.stats().hits == hits || has_any(queue.context().checks(), Checks::uninitialized)) {
        try {
            // The steps may never run, and the user's queue may be held up.
            if (!clearing_) {
                clearing_ = Queue::builder().context(queue.context()).device(device).build(site);
            }
            board.fill(0).queue(clearing_).enq(site);
            clearing_.finish();
        } catch (...) {
            boards_ = BufferPool(queue);
            throw;
        }
    }
    return board;
}

const Stream& KeptKernels::stream() {
    const std::scoped_lock lock(mutex_);
    if (!stream_) {
        stream_ = Stream(Queue::builder().context(queue.context()).device(device).build({}), {});
    }
    return stream_;
}

} // namespace oclpp::detail
