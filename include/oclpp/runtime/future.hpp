#pragma once

#include <oclpp/runtime/pending.hpp>

#include <coroutine>
#include <optional>

namespace oclpp {

template <class T>
class Future;

namespace detail {

struct Nothing {};

/// Where a future's value waits until the outcome is settled.
template <class T>
using ValueSlot = Boxed<std::optional<std::conditional_t<std::is_void_v<T>, Nothing, T>>>;

template <class T>
ValueSlot<T> make_value_slot() {
    if constexpr (std::is_void_v<T>) {
        return {};
    } else {
        return make_ref<Box<std::optional<T>>>();
    }
}

template <class T>
Future<T> future_of(Pending pending, T value) {
    return Internals::make<Future<T>>(std::move(pending), make_ref<Box<std::optional<T>>>(std::move(value)));
}

template <class T>
struct Unwrapped {
    using Type = T;
};
template <class T>
struct Unwrapped<Future<T>> {
    using Type = T;
};

/// Makes a Future and, later, settles it.
template <class T>
class Producer {
public:
    [[nodiscard]] Future<T> future() const { return Internals::make<Future<T>>(promise_.pending(), value_); }

    template <class U>
    void follow(const Future<U>& source, bool more_to_come) const {
        promise_.follow(source.state_, more_to_come);
    }

    void await(const Pending& source) const { promise_.await(source); }

    /// Settles with what `produce` returns or throws. If that is a Future, with its outcome in turn.
    template <class Produce>
    void settle_with(Produce&& produce) {
        std::exception_ptr error;
        OCLPP_TRY {
            if constexpr (std::same_as<decltype(produce()), Future<T>>) {
                Future<T> next = produce();
                follow(next, false);
                next.when_settled([self = std::move(*this)](Future<T>& inner) mutable {
                    self.settle_with([&] { return inner.get(); });
                });
                return;
            } else if constexpr (std::is_void_v<T>) {
                produce();
            } else {
                value_->value.emplace(produce());
            }
        }
        OCLPP_CATCH_ALL {
            error = std::current_exception();
        }
        settle(error);
    }

protected:
    void settle(const std::exception_ptr& error) {
        value_.reset();
        promise_.settle(error);
    }
    [[nodiscard]] const ValueSlot<T>& value() const noexcept { return value_; }

private:
    Promise promise_;
    ValueSlot<T> value_ = make_value_slot<T>();
};

template <class T>
class CoroutineReturn : public Producer<T> {
public:
    void return_value(T result) { this->value()->value.emplace(std::move(result)); }
};
template <>
class CoroutineReturn<void> : public Producer<void> {
public:
    void return_void() {}
};

/// A coroutine starts at once. Its future settles when the frame, with its parameters, is gone.
template <class T>
class CoroutinePromise : public CoroutineReturn<T> {
    struct Finish : std::suspend_always {
        void await_suspend(std::coroutine_handle<CoroutinePromise> frame) const noexcept {
            CoroutinePromise promise = std::move(frame.promise());
            frame.destroy();
            promise.settle(promise.error_);
        }
    };

public:
    Future<T> get_return_object() { return this->future(); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    Finish final_suspend() noexcept { return {}; }
    void unhandled_exception() noexcept { error_ = std::current_exception(); }

private:
    std::exception_ptr error_;
};

} // namespace detail

/// A result that is on its way. It is move-only, can be awaited, and can be a coroutine's return type.
///
/// The work goes on whether or not anyone looks. If it borrows host memory, the destructor waits for it;
/// during an exception, it first cancels what is still held behind an event. If it fails after the future
/// was dropped, the error handler is told.
template <class T>
class [[nodiscard]] Future {
public:
    using promise_type = detail::CoroutinePromise<T>;

    Future() = default;

    /// False once `get`, `then`, `co_await` or a move has taken the result. The rest then throw Error.
    [[nodiscard]] bool valid() const noexcept { return state_.valid(); }
    /// Whether the work has completed or failed, so that `get` will not block.
    [[nodiscard]] bool ready(Site site = Site::current()) const { return state_.ready(site); }
    /// Blocks until the work is over, and throws if it failed.
    void wait(WaitMode mode = WaitMode::driver, Site site = Site::current()) const {
        state_.wait(mode, site);
    }
    /// Sleeps until `ready()`, and returns false if `limit` passes first. A failure is left for `get`.
    [[nodiscard]] bool wait_for(Timeout limit, Site site = Site::current()) const {
        return state_.wait_for(limit, site);
    }
    /// An event for `ewait`, which completes or fails with this future.
    [[nodiscard]] Event event(Site site = Site::current()) const { return state_.event(site); }

    /// Waits, then gives the value or throws the failure.
    T get(WaitMode mode = WaitMode::driver, Site site = Site::current()) {
        const Future taken = std::move(*this);
        taken.wait(mode, site);
        if constexpr (!std::is_void_v<T>) {
            return std::move(
                *taken.value_->value); // NOLINT(bugprone-unchecked-optional-access): wait succeeded
        }
    }

    /// Calls `next` with the value, on one of the library's threads, and gives a future of what it returns.
    /// If that is itself a Future, it is unwrapped. A failure skips `next` and is passed on.
    /// `next` runs even if the result is dropped, so what it captures by reference must outlive it.
    /// Throws Error if `next` is an empty function.
    template <class Next>
    auto then(Next next, Site site = Site::current()) {
        state_.check_continuation(detail::is_empty_function(next), site);
        using Returned = std::remove_cvref_t<decltype(feed(next, *this, site))>;
        detail::Producer<typename detail::Unwrapped<Returned>::Type> producer;
        auto result = producer.future();
        producer.follow(*this, !std::same_as<decltype(result), Future<Returned>>);
        when_settled([producer = std::move(producer), next = std::move(next), site](Future& self) mutable {
            producer.settle_with([&] {
                // Moved here, so that its captures are gone before anyone sees the result.
                Next local = std::move(next);
                return feed(local, self, site);
            });
        });
        return result;
    }

    [[nodiscard]] bool await_ready() const { return ready(Site()); }
    void await_suspend(std::coroutine_handle<> frame) const {
        state_.when_settled([frame] { frame.resume(); });
    }
    template <class U>
    void await_suspend(std::coroutine_handle<detail::CoroutinePromise<U>> frame) const {
        frame.promise().await(state_);
        await_suspend(std::coroutine_handle<>(frame));
    }
    T await_resume() { return get(WaitMode::driver, Site()); }

private:
    friend detail::Internals;
    template <class>
    friend class detail::Producer;

    explicit Future(detail::Pending pending, detail::ValueSlot<T> value = {})
        : value_(std::move(value)), state_(std::move(pending)) {}

    template <class Next>
    static auto feed(Next& next, Future& from, Site site) {
        if constexpr (std::is_void_v<T>) {
            from.get(WaitMode::driver, site);
            return next();
        } else {
            return next(from.get(WaitMode::driver, site));
        }
    }

    template <class Task>
    void when_settled(Task task) {
        auto self = detail::make_ref<detail::Box<Future>>(std::move(*this));
        self->value.state_.when_settled([self, task = std::move(task)]() mutable { task(self->value); });
    }

    detail::ValueSlot<T> value_;
    detail::Pending state_;
};

} // namespace oclpp
