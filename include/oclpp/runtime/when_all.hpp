#pragma once

#include <oclpp/runtime/future.hpp>

#include <tuple>

namespace oclpp {
namespace detail {

/// A void future's place among the results: an empty tuple, which `tuple_cat` drops.
template <class T>
auto take_as_tuple(Future<T>& settled) {
    if constexpr (std::is_void_v<T>) {
        return std::tuple<>();
    } else {
        // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it succeeded
        return std::tuple<T>(std::move(Internals::value(settled)->value.value()));
    }
}

OCLPP_API Future<void> future_of_all(std::vector<Pending> parts);

} // namespace detail

/// A future of all the values, in order, as a tuple that leaves `void` out; `Future<void>` if none is left.
/// It settles only when every part has, and then fails with the first failure in argument order.
template <class... Ts>
auto when_all(Future<Ts>... futures) {
    std::vector<detail::Pending> parts;
    (parts.push_back(std::move(detail::Internals::state(futures))), ...);
    if constexpr ((std::is_void_v<Ts> && ...)) {
        return detail::future_of_all(std::move(parts));
    } else {
        return detail::future_of_all(std::move(parts)).then([... futures = std::move(futures)]() mutable {
            return std::tuple_cat(detail::take_as_tuple(futures)...);
        });
    }
}

/// The same for any number of one type: `Future<std::vector<T>>`, or `Future<void>`.
template <class T>
auto when_all(std::vector<Future<T>> futures) {
    std::vector<detail::Pending> parts;
    parts.reserve(futures.size());
    for (Future<T>& future : futures) {
        parts.push_back(std::move(detail::Internals::state(future)));
    }
    if constexpr (std::is_void_v<T>) {
        return detail::future_of_all(std::move(parts));
    } else {
        return detail::future_of_all(std::move(parts)).then([futures = std::move(futures)]() mutable {
            std::vector<T> values;
            values.reserve(futures.size());
            for (Future<T>& future : futures) {
                values.push_back(std::get<0>(detail::take_as_tuple(future)));
            }
            return values;
        });
    }
}

} // namespace oclpp
