#pragma once

#include "memory/memory_state.hpp"
#include "program/kernel_state.hpp"

namespace oclpp::detail {

/// What a launch has to do for the shared virtual memory that it uses.
class SvmLaunch {
public:
    void clear() noexcept;
    [[nodiscard]] bool empty() const noexcept { return !used_; }

    /// Notes an address among the arguments, with its allocation if the library knows that.
    void add(MemoryState* memory);
    /// Notes what the kernel reaches through pointers, and adds it to `uses`. Throws ArgError.
    void add_reached(const Arg& target, const KernelState& kernel, Uses& uses);

    /// The driver's kernel to launch, told of the memory that is reached. `addresses` says which arguments
    /// are such. A driver kernel that can't serve any longer goes to `replaced`.
    [[nodiscard]] cl_kernel prepare_kernel(KernelState& kernel, const std::vector<bool>& addresses,
                                           bool all_given, Handle<cl_kernel>& replaced) const
        OCLPP_REQUIRES(kernel.mutex);
    /// Calls `launch`, with what the host has mapped unmapped meanwhile.
    void while_unmapped(Issue& issue, const Callback<void()>& launch) const;

private:
    [[nodiscard]] std::vector<const MemoryState*> distinct_allocations() const;

    std::vector<Ref<MemoryState>> allocations_;
    /// Reached addresses that the library knows nothing of.
    std::vector<void*> foreign_;
    bool used_ = false;
    bool reaches_ = false;
};

/// Throws ArgError, starting with `prefix`, unless `arg` is of the kernel's context or is null. Gives its
/// allocation, if it has one that the library knows.
MemoryState* checked_svm(const Arg& arg, const ContextState& context, const Callback<std::string()>& prefix);

} // namespace oclpp::detail
