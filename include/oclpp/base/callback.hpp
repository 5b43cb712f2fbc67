#pragma once

#include <oclpp/base/shared.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace oclpp {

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
        // A null pointer, or an empty std::function.
        if constexpr (std::is_pointer_v<Function> || requires { function.operator bool(); }) {
            if (!function) {
                return;
            }
        }
        target_ = detail::Ref<detail::Shared>::adopt(new detail::Box<Function>(std::move(function)));
    }

    explicit operator bool() const noexcept { return static_cast<bool>(target_); }
    Result operator()(Params... params) const { return call_(*target_, std::forward<Params>(params)...); }

private:
    detail::Ref<detail::Shared> target_;
    Result (*call_)(detail::Shared&, Params...) = nullptr;
};

} // namespace oclpp
