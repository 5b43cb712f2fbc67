#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace oclpp::detail {

/// Threads that copy host memory together. They sleep between shifts and spin during one, since waking a
/// thread takes longer than copying a slice.
class CopyCrew {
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

    /// Keeps the crew awake while it lives, and brings it up to `threads`, as far as the system allows.
    class Shift {
    public:
        Shift(CopyCrew& crew, std::size_t threads);
        Shift(const Shift&) = delete;
        Shift& operator=(const Shift&) = delete;
        ~Shift() { --crew_.shifts_; }

    private:
        CopyCrew& crew_;
    };

    static constexpr std::size_t slice_bytes = std::size_t{256} << 10U;

    CopyCrew() = default;
    CopyCrew(const CopyCrew&) = delete;
    CopyCrew& operator=(const CopyCrew&) = delete;
    ~CopyCrew();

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
    std::atomic<unsigned> shifts_ = 0;
    std::atomic<bool> stopping_ = false;
    mutable std::mutex threads_mutex_;
    std::vector<std::thread> threads_;
};

/// One round of a busy wait. Now and then it gives the core away, in case the awaited thread needs it.
void relax(unsigned& rounds) noexcept;

} // namespace oclpp::detail
