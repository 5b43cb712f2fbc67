#include "base/sleep.hpp"

#include "base/immortal.hpp"
#include "base/windows.hpp"

#include <algorithm>
#include <thread>

#ifndef __linux__
#include "base/check.hpp"

#include <condition_variable>
#include <mutex>
#endif

namespace oclpp::detail {

void nap(std::chrono::nanoseconds time) noexcept {
#ifdef _WIN32
    // This is CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which Windows 10 has since version 1803.
    constexpr DWORD high_resolution = 2;
    if (const HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS)) {
        // A negative time counts from now, in units of 100 ns.
        const LARGE_INTEGER due{.QuadPart = -1 - (time.count() / 100)};
        const bool slept = SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE) != FALSE &&
                           WaitForSingleObject(timer, INFINITE) == WAIT_OBJECT_0;
        CloseHandle(timer);
        if (slept) {
            return;
        }
    }
#endif
    std::this_thread::sleep_for(time);
}

std::chrono::nanoseconds nap_after(Clock::time_point start) noexcept {
    using namespace std::chrono_literals;
    // So the wait overshoots the work by a sixteenth at most.
    return std::clamp<std::chrono::nanoseconds>((Clock::now() - start) / 16, 10us, 1ms);
}

void relax(unsigned& rounds) noexcept {
    // With few cores, the awaited thread is likely to be waiting for this one's.
    if (++rounds % (core_count() > 4 ? 1024 : 64) == 0) {
        std::this_thread::yield();
    }
#if defined(__x86_64__) && defined(__GNUC__)
    __builtin_ia32_pause();
#endif
}

unsigned core_count() noexcept {
    static const unsigned count = std::max(1U, std::thread::hardware_concurrency());
    return count;
}

#ifdef __linux__

void sleep_while(const std::atomic<unsigned>& word, unsigned old) noexcept {
    word.wait(old);
}

void wake_one(std::atomic<unsigned>& word) noexcept {
    word.notify_one();
}

void wake_all(std::atomic<unsigned>& word) noexcept {
    word.notify_all();
}

#else

namespace {

struct Sleepers {
    std::mutex mutex;
    std::condition_variable changed;
};

} // namespace

void sleep_while(const std::atomic<unsigned>& word, unsigned old) noexcept {
    auto& sleepers = immortal<Sleepers>();
    std::unique_lock lock(sleepers.mutex);
    sleepers.changed.wait(lock, [&] { return word != old; });
}

void wake_one(std::atomic<unsigned>& word) noexcept {
    // All words share one condition, so a single wake-up might go to another's sleeper.
    wake_all(word);
}

void wake_all(std::atomic<unsigned>& /*word*/) noexcept {
    auto& sleepers = immortal<Sleepers>();
    const std::scoped_lock lock(sleepers.mutex);
    sleepers.changed.notify_all();
}

#endif

} // namespace oclpp::detail
