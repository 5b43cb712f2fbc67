#pragma once

#include <oclpp/runtime/context.hpp>

namespace oclpp {
namespace detail {
struct ObjectState;
} // namespace detail

/// Code that `ProgramBuilder::compile` made, for `Program::link`. One object can go into any number of
/// programs.
class OCLPP_API ProgramObject {
public:
    ProgramObject() = default;

    /// The compiler's warnings, with the user's own file names and lines.
    [[nodiscard]] std::string build_log() const;
    [[nodiscard]] Context context() const;

    [[nodiscard]] cl_program handle() const noexcept;
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const ProgramObject& a, const ProgramObject& b) noexcept {
        return a.state_ == b.state_;
    }

private:
    friend detail::Internals;
    explicit ProgramObject(detail::Ref<detail::ObjectState> state) : state_(std::move(state)) {}

    detail::Ref<detail::ObjectState> state_;
};

} // namespace oclpp
