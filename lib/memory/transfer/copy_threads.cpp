#include "memory/transfer/copy_threads.hpp"

#include "base/sleep.hpp"
#include "memory/transfer/host_copy.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>

namespace oclpp::detail {

void relax(unsigned& rounds) noexcept {
    if (++rounds % 1024 == 0) {
        std::this_thread::yield();
    }
#if defined(__x86_64__) && defined(__GNUC__)
    __builtin_ia32_pause();
#endif
}

void CopyCrew::SpinLock::lock() noexcept {
    for (unsigned rounds = 0;
         taken_.load(std::memory_order_relaxed) || taken_.exchange(true, std::memory_order_acquire);) {
        relax(rounds);
    }
}

CopyCrew::Shift::Shift(CopyCrew& crew, std::size_t threads) : crew_(crew) {
    const std::scoped_lock lock(crew.threads_mutex_);
    try {
        while (crew.threads_.size() < threads) {
            crew.threads_.emplace_back([&crew] { crew.work(); });
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the caller copies too
    }
    if (crew.shifts_++ == 0) {
        wake_all(crew.shifts_);
    }
}

CopyCrew::~CopyCrew() {
    stopping_ = true;
    ++shifts_;
    wake_all(shifts_);
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void CopyCrew::post(const Copy& copy) {
    const std::scoped_lock lock(slices_lock_);
    for (std::size_t at = 0; at < copy.bytes; at += slice_bytes) {
        slices_.push_back({copy.to + at, copy.from + at, std::min(slice_bytes, copy.bytes - at),
                           copy.past_cache, copy.unfinished});
        ++*copy.unfinished;
    }
    waiting_slices_ = slices_.size();
}

bool CopyCrew::help() {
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

std::size_t CopyCrew::size() const {
    const std::scoped_lock lock(threads_mutex_);
    return threads_.size();
}

void CopyCrew::work() {
    for (unsigned rounds = 0; !stopping_;) {
        if (!help()) {
            sleep_while(shifts_, 0);
            relax(rounds);
        }
    }
}

} // namespace oclpp::detail
