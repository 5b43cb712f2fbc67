#pragma once

#include "support/support.hpp"

namespace oclpp::test {

constexpr Checks all_but_leaks = Checks::bounds | Checks::uninitialized | Checks::constness | Checks::nan;

struct OnChecked : OnQueue {
    OnChecked() : OnQueue{checked_context()} {}

    static const Context& checked_context() {
        static const Context& context = *new Context(Context::builder().checks(all_but_leaks).build());
        return context;
    }

    /// What goes to the error handler from `body` and the commands that it enqueues.
    template <class Body>
    std::string findings(Body body) const {
        const CaughtErrors caught;
        body();
        queue.finish();
        return caught.text();
    }

    [[nodiscard]] Buffer<float> unwritten(std::size_t len) const {
        return Buffer<float>::with_capacity(queue, len);
    }
};

} // namespace oclpp::test
