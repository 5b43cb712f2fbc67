#pragma once

#include <oclpp/base/error.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace oclpp {
namespace detail {

/// Whether it is a null pointer, or an empty Callback or std::function.
template <class Function>
bool is_empty_function([[maybe_unused]] const Function& function) {
    if constexpr (std::is_pointer_v<Function> || requires { function.operator bool(); }) {
        return !function;
    } else {
        return false;
    }
}

} // namespace detail

template <class Signature>
class Callback;

/// Holds any callable, move-only ones too, which `std::function` refuses. Copies share the callable.
template <class Result, class... Params>
class Callback<Result(Params...)> {
public:
    Callback() = default;
    Callback(std::nullptr_t) {}

    template <class Function>
        requires(!std::same_as<Function, Callback> && std::is_invocable_r_v<Result, Function&, Params...>)
    Callback(Function function)
        : call_([](detail::Shared& target, Params... params) {
              return static_cast<Result>(
                  static_cast<detail::Box<Function>&>(target).value(std::forward<Params>(params)...));
          }) {
        if (!detail::is_empty_function(function)) {
            target_ = detail::Ref<detail::Shared>::adopt(new detail::Box<Function>(std::move(function)));
        }
    }

    explicit operator bool() const noexcept { return static_cast<bool>(target_); }
    /// Throws Error if it is empty.
    Result operator()(Params... params) const {
        if (!target_) {
            detail::throw_error(CL_INVALID_VALUE, "an empty Callback was called");
        }
        return call_(*target_, std::forward<Params>(params)...);
    }

private:
    detail::Ref<detail::Shared> target_;
    Result (*call_)(detail::Shared&, Params...) = nullptr;
};

} // namespace oclpp
