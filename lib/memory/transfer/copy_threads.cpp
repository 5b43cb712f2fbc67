#include "memory/transfer/copy_threads.hpp"

#include "base/sleep.hpp"
#include "driver/fork.hpp"
#include "memory/transfer/host_copy.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>

namespace oclpp::detail {

void CopyThreads::SpinLock::lock() noexcept {
    for (unsigned rounds = 0;
         taken_.load(std::memory_order_relaxed) || taken_.exchange(true, std::memory_order_acquire);) {
        relax(rounds);
    }
}

CopyThreads::KeptAwake::KeptAwake(CopyThreads& copiers, std::size_t threads) : copiers_(copiers) {
    const std::scoped_lock lock(copiers.threads_mutex_);
    try {
        while (copiers.threads_.size() < threads) {
            copiers.threads_.emplace_back([&copiers] { copiers.work(); });
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the caller copies too
    }
    if (copiers.keepers_++ == 0) {
        wake_all(copiers.keepers_);
    }
}

CopyThreads::~CopyThreads() {
    stopping_ = true;
    ++keepers_;
    wake_all(keepers_);
    for (std::thread& thread : threads_) {
        // A child of `fork` doesn't have them.
        is_forked_child ? thread.detach() : thread.join();
    }
}

void CopyThreads::post(const Copy& copy) {
    const std::scoped_lock lock(slices_lock_);
    for (std::size_t at = 0; at < copy.bytes; at += slice_bytes) {
        slices_.push_back({copy.to + at, copy.from + at, std::min(slice_bytes, copy.bytes - at),
                           copy.past_cache, copy.unfinished});
        ++*copy.unfinished;
    }
    waiting_slices_ = slices_.size();
}

bool CopyThreads::help() {
    if (waiting_slices_.load(std::memory_order_relaxed) == 0) {
        return false;
    }
    std::unique_lock lock(slices_lock_);
    if (slices_.empty()) {
        return false;
    }
    const Copy slice = slices_.front();
    slices_.pop_front();
    waiting_slices_ = slices_.size();
    lock.unlock();
    if (slice.past_cache) {
        stream_copy(slice.to, slice.from, slice.bytes);
    } else {
        std::memcpy(slice.to, slice.from, slice.bytes);
    }
    --*slice.unfinished;
    return true;
}

std::size_t CopyThreads::size() const {
    const std::scoped_lock lock(threads_mutex_);
    return threads_.size();
}

void CopyThreads::work() {
    for (unsigned rounds = 0; !stopping_;) {
        if (!help()) {
            sleep_while(keepers_, 0);
            relax(rounds);
        }
    }
}

} // namespace oclpp::detail
