#include "base/check.hpp"

#include <oclpp/base/error_handler.hpp>

#include <cstdio>
#include <mutex>

namespace oclpp {
namespace {

struct Installed {
    std::mutex mutex;
    ErrorHandler handler;
};

} // namespace

ErrorHandler set_error_handler(ErrorHandler handler) {
    auto& installed = detail::immortal<Installed>();
    const std::scoped_lock lock(installed.mutex);
    return std::exchange(installed.handler, std::move(handler));
}

void detail::report(const std::exception_ptr& exception) noexcept {
    try {
        auto& installed = immortal<Installed>();
        std::unique_lock lock(installed.mutex);
        const ErrorHandler handler = installed.handler;
        lock.unlock();
        const Error error = as_error(exception);
        if (handler) {
            handler(error);
        } else {
            (void)std::fprintf(stderr, "oclpp: unhandled error: %s\n", error.what());
        }
    } catch (...) {
        (void)std::fputs("oclpp: the error handler threw an exception\n", stderr);
    }
}

} // namespace oclpp
