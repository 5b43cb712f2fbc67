#include "base/thread_clock.hpp"

#include "base/windows.hpp"

#ifdef __linux__
#include <pthread.h>

#include <ctime>
#endif

namespace oclpp::detail {

void ThreadClock::follow_this_thread() noexcept {
#ifdef __linux__
    if (clockid_t clock{}; pthread_getcpuclockid(pthread_self(), &clock) == 0) {
        id_ = clock;
    }
#elif defined(_WIN32)
    id_ = GetCurrentThreadId();
#endif
}

std::chrono::nanoseconds ThreadClock::elapsed() const noexcept {
    if (!id_) {
        return {};
    }
#ifdef __linux__
    timespec time{};
    (void)clock_gettime(static_cast<clockid_t>(*id_), &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
#elif defined(_WIN32)
    FILETIME unused{};
    FILETIME user{};
    if (const HANDLE thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(*id_))) {
        GetThreadTimes(thread, &unused, &unused, &unused, &user);
        CloseHandle(thread);
    }
    return std::chrono::nanoseconds(((std::int64_t{user.dwHighDateTime} << 32U) + user.dwLowDateTime) * 100);
#else
    return {};
#endif
}

} // namespace oclpp::detail
