#pragma once

#include <oclpp/program/kernel.hpp>

namespace oclpp::detail {

struct KernelState;

/// What answers for a kernel that has no code, and so no signature. Offload's test mode makes those.
class KernelSubstitute {
public:
    KernelSubstitute() = default;
    KernelSubstitute(const KernelSubstitute&) = delete;
    KernelSubstitute& operator=(const KernelSubstitute&) = delete;
    virtual ~KernelSubstitute() = default;

    /// A number that stands for the parameter from now on.
    virtual std::size_t index_of(const ParamKey& key) = 0;
    virtual void bind(const ParamKey& key, Arg arg) = 0;
    /// One run of `command`.
    [[nodiscard]] virtual Operation* snapshot(const KernelOp& command) const = 0;
    /// A kernel of its own, with the same bound arguments.
    [[nodiscard]] virtual Ref<KernelState> clone() const = 0;
};

} // namespace oclpp::detail
