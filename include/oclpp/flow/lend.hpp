#pragma once

// Lending: a host value is copied to the device, and a closure gets a Lent view of it to give to kernels.
// The closure runs on the calling thread, and its result is passed on. If a command that it enqueued fails,
// the function or its future throws. If the closure throws, what it enqueued is drained first.

#include <oclpp/flow/loan.hpp>

namespace oclpp {

/// Lends `value` for reading, and returns without waiting for the device. The caller may change or destroy
/// `value` at once. Giving the view to a pointer parameter that isn't const is an ArgError.
template <class T, class Closure>
auto lend_async(const Queue& stream, const T& value, Closure closure, Site site = Site::current()) {
    return detail::Loan<T, Travel::unmarked, detail::LoanKind::read_only>(stream, value, site).run(closure);
}

/// The same, and waits for the closure's commands.
template <class T, class Closure>
auto lend(const Queue& stream, const T& value, Closure closure, Site site = Site::current()) {
    return lend_async(stream, value, std::move(closure), site).get(WaitMode::driver, site);
}

/// Takes `value`, which kernels may change, and returns without waiting for the device. Nothing comes back.
template <class T, class Closure>
auto move_to_device_async(const Queue& stream, T value, Closure closure, Site site = Site::current()) {
    return detail::Loan<T, Travel::unmarked, detail::LoanKind::moved>(stream, value, site).run(closure);
}

/// The same, and waits for the closure's commands.
template <class T, class Closure>
auto move_to_device(const Queue& stream, T value, Closure closure, Site site = Site::current()) {
    return move_to_device_async(stream, std::move(value), std::move(closure), site)
        .get(WaitMode::driver, site);
}

/// `lend_mut` for a whole value that is marked, such as a scalar that is to come back: `in_out(total)`.
template <Travel Way, class Target, class Closure>
auto lend_mut(const Queue& stream, Marked<Way, Target> marked, Closure closure, Site site = Site::current()) {
    detail::Loan<std::remove_cvref_t<Target>, Way, detail::LoanKind::comes_back> loan(stream, marked.target,
                                                                                      site);
    auto result = loan.run(closure);
    result.wait(WaitMode::driver, site);
    loan.copy_back(result.event(), nullptr).get(WaitMode::driver, site);
    return result.get();
}

/// Lends `value` for writing, waits, and copies its ranges and its `in_out` scalars back. `output_only`
/// members start as zeros on the device. If the closure or one of its commands fails, `value` is unchanged.
template <detail::Markable T, class Closure>
auto lend_mut(const Queue& stream, T&& value, Closure closure, Site site = Site::current()) {
    static_assert(!std::is_const_v<std::remove_reference_t<T>>,
                  "lend_mut can't write to a const value; use lend");
    return lend_mut(stream, Marked<Travel::unmarked, T>{std::forward<T>(value)}, std::move(closure), site);
}

/// Takes `value`, and gives it back through the future with the kernels' changes: a `Future<T>`, or a
/// `Future<std::pair<T, R>>` if the closure returns an `R`.
template <class T, class Closure>
    requires(!std::is_reference_v<T> && !std::is_const_v<T>)
auto lend_mut_async(const Queue& stream, T&& value, Closure closure, Site site = Site::current()) {
    const auto owner = detail::make_ref<detail::Box<T>>(std::forward<T>(value));
    auto refuse_views = []<Travel Way, class Leaf>(Leaf&) {
        static_assert(Way == Travel::input_only ||
                          !std::ranges::enable_borrowed_range<std::remove_cv_t<Leaf>>,
                      "lend_mut_async must own what it writes to; give it a container, not a view");
    };
    detail::for_each_leaf<Travel::unmarked>(owner->value, refuse_views);
    OCLPP_TRY {
        detail::Loan<T, Travel::unmarked, detail::LoanKind::comes_back> loan(stream, owner->value, site);
        auto result = loan.run(closure);
        Future<void> copied = loan.copy_back(result.event(), owner.get());
        return when_all(std::move(result), std::move(copied)).then([owner](auto... returned) {
            if constexpr (sizeof...(returned) == 0) {
                return std::move(owner->value);
            } else {
                return std::pair(std::move(owner->value), std::get<0>(std::move(returned))...);
            }
        });
    }
    OCLPP_CATCH_ALL {
        // The caller's object gets its contents back, unless a command is still writing to them.
        if constexpr (std::is_move_assignable_v<T>) {
            if (owner->is_unique()) {
                value = std::move(owner->value); // NOLINT(bugprone-use-after-move): assigned, not read
            }
        }
        std::rethrow_exception(std::current_exception());
    }
}

} // namespace oclpp
