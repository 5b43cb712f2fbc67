#include "base/check.hpp"
#include "base/immortal.hpp"

#include <oclpp/base/error_handler.hpp>

#include <cstdio>
#include <mutex>

namespace oclpp {
namespace {

struct Installed {
    std::mutex mutex;
    ErrorHandler handler;
};

void print(const Error& error) {
    (void)std::fprintf(stderr, "oclpp: %s\n", error.what());
}

} // namespace

ErrorHandler set_error_handler(ErrorHandler handler) {
    auto& installed = detail::immortal<Installed>();
    std::unique_lock lock(installed.mutex);
    std::swap(installed.handler, handler);
    lock.unlock();
    return handler ? handler : print;
}

void detail::report(const std::exception_ptr& exception) noexcept {
    try {
        auto& installed = immortal<Installed>();
        std::unique_lock lock(installed.mutex);
        const ErrorHandler handler = installed.handler;
        lock.unlock();
        if (!handler) {
            print(as_error(exception));
            return;
        }
        try {
            std::rethrow_exception(exception);
        } catch (const Error& error) {
            // Not a copy, which would no longer be a BuildError or the like.
            handler(error);
        } catch (...) {
            handler(as_error(exception));
        }
    } catch (...) {
        (void)std::fputs("oclpp: the error handler threw an exception\n", stderr);
    }
}

} // namespace oclpp
