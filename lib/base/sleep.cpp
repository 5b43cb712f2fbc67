#include "base/sleep.hpp"

#ifndef __linux__
#include "base/check.hpp"

#include <condition_variable>
#include <mutex>
#endif

namespace oclpp::detail {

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
