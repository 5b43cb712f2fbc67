#include "driver/fork.hpp"

#include "driver/entries.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace oclpp::detail {
namespace {

template <class Entry>
void disable(Entry entry) {
    entry.redirect(Entry::template fail_with<status_after_fork>);
}

void enter_forked_child() {
    is_forked_child = true;
#define OCLPP_DISABLE(name) disable(name);
    OCLPP_SERIALIZED_ENTRIES(OCLPP_DISABLE)
    OCLPP_NEWER_ENTRIES(OCLPP_DISABLE)
#undef OCLPP_DISABLE
    disable(clSetUserEventStatus);
}

} // namespace

void guard_against_fork() {
    static constinit std::atomic<bool> guarded = false;
    if (!guarded.exchange(true)) {
        at_fork(nullptr, nullptr, enter_forked_child);
    }
}

void at_fork([[maybe_unused]] void (*before)(), [[maybe_unused]] void (*in_parent)(),
             [[maybe_unused]] void (*in_child)()) noexcept {
#ifndef _WIN32
    pthread_atfork(before, in_parent, in_child);
#endif
}

} // namespace oclpp::detail
