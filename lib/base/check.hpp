#pragma once

#include "base/text.hpp"

#include <oclpp/base/error.hpp>
#include <oclpp/base/handle.hpp>
#include <oclpp/base/shared.hpp>

#include <memory>

namespace oclpp::detail {

/// What driver calls give in a child of `fork`. No driver uses this number.
inline constexpr cl_int status_after_fork = INT32_MIN;

[[noreturn]] OCLPP_API void throw_driver_error(cl_int status, std::string_view call);
[[noreturn]] OCLPP_API void throw_empty(cl_int status, std::string_view type);

inline void check(cl_int status, std::string_view call) {
    if (status != CL_SUCCESS) [[unlikely]] {
        throw_driver_error(status, call);
    }
}

/// Calls a driver function that makes an object and reports through a last status parameter.
template <class Function, class... Args>
auto create(std::string_view call, Function function, Args... args) {
    cl_int status = CL_SUCCESS;
    auto* raw = function(args..., &status);
    // A driver may hand out an object along with an error, and that one must be released too.
    auto handle = Handle<decltype(raw)>::adopt(raw);
    check(status, call);
    return handle;
}

[[noreturn]] OCLPP_API void refuse_with(cl_int status, std::initializer_list<TextPart> parts);

/// Throws an Error whose message is `cat(parts...)`.
template <class... Parts>
[[noreturn]] void refuse(cl_int status, const Parts&... parts) {
    refuse_with(status, {TextPart(parts)...});
}

/// Runs `body`, and stamps an Error that leaves it with the user's call site.
template <class Body>
decltype(auto) located(Site site, Body body) {
    try {
        return body();
    } catch (Error& error) {
        error.locate(site);
        throw;
    }
}

/// The state behind a handle. Throws if the handle is empty.
template <class State>
State& require(const Ref<State>& state) {
    if (!state) [[unlikely]] {
        throw_empty(State::invalid_status, State::type_name);
    }
    return *state;
}

template <class Object>
auto& state_of(const Object& object) {
    return require(Internals::state(object));
}

std::size_t checked_add(std::size_t a, std::size_t b, std::string_view what);
std::size_t checked_multiply(std::size_t a, std::size_t b, std::string_view what);

/// Any exception, as an Error.
Error as_error(const std::exception_ptr& exception);
/// Gives an exception that nobody can catch to the error handler.
OCLPP_API void report(const std::exception_ptr& exception) noexcept;

/// Runs `body` where nothing may be thrown.
template <class Body>
void reporting(Body&& body) noexcept {
    try {
        body();
    } catch (...) {
        report(std::current_exception());
    }
}

/// An Error with the message that `text` gives, or else the bad_alloc that making it ran into.
template <class Text>
std::exception_ptr make_failure(cl_int status, Site site, Text text) noexcept {
    try {
        return std::make_exception_ptr(Error(status, text(), site));
    } catch (const std::bad_alloc&) {
        return std::current_exception();
    }
}

} // namespace oclpp::detail
