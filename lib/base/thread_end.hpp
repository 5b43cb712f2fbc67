#pragma once

namespace oclpp::detail {

/// Has `Action` run when the calling thread ends. For the main thread that is before any static object is
/// destroyed, and so while drivers and their compilers are whole; no `atexit` handler can be sure of that.
template <void (*Action)() noexcept>
bool run_at_thread_end() noexcept {
    struct Hook {
        ~Hook() { Action(); }
    };
    thread_local const Hook hook;
    return true;
}

} // namespace oclpp::detail
