#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace oclpp::detail {

/// Threads that copy host memory together. They sleep between transfers and spin during one, since waking a
/// thread takes longer than copying a slice.
class CopyThreads {
public:
    struct Copy {
        std::byte* to;
        const std::byte* from;
        std::size_t bytes;
        /// The destination will not be read soon, so it should not displace what is in the cache.
        bool past_cache;
        /// Counts the slices that are not yet copied.
        std::atomic<std::size_t>* unfinished;
    };

    /// Keeps the threads awake while it lives, and brings their number up to `threads`, as far as the system
    /// allows.
    class KeptAwake {
    public:
        KeptAwake(CopyThreads& copiers, std::size_t threads);
        KeptAwake(const KeptAwake&) = delete;
        KeptAwake& operator=(const KeptAwake&) = delete;
        ~KeptAwake() { --copiers_.keepers_; }

    private:
        CopyThreads& copiers_;
    };

    static constexpr std::size_t slice_bytes = std::size_t{256} << 10U;

    CopyThreads() = default;
    CopyThreads(const CopyThreads&) = delete;
    CopyThreads& operator=(const CopyThreads&) = delete;
    ~CopyThreads();

    void post(const Copy& copy);
    /// Copies one slice on this thread. False if there was none.
    bool help();
    [[nodiscard]] std::size_t size() const;

private:
    class SpinLock {
    public:
        void lock() noexcept;
        void unlock() noexcept { taken_.store(false, std::memory_order_release); }

    private:
        std::atomic<bool> taken_ = false;
    };

    void work();

    SpinLock slices_lock_;
    std::deque<Copy> slices_;
    std::atomic<std::size_t> waiting_slices_ = 0;
    std::atomic<unsigned> keepers_ = 0;
    std::atomic<bool> stopping_ = false;
    mutable std::mutex threads_mutex_;
    std::vector<std::thread> threads_;
};

} // namespace oclpp::detail
