#pragma once

#include <oclpp/base/config.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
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
        : target_(std::make_shared<Function>(std::move(function))), call_([](void* target, Params... params) {
              return static_cast<Result>((*static_cast<Function*>(target))(std::forward<Params>(params)...));
          }) {}

    explicit operator bool() const noexcept { return target_ != nullptr; }
    Result operator()(Params... params) const {
        return call_(target_.get(), std::forward<Params>(params)...);
    }

private:
    std::shared_ptr<void> target_;
    Result (*call_)(void*, Params...) = nullptr;
};

} // namespace oclpp
