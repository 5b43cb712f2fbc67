#pragma once

#include "base/light_mutex.hpp"
#include "program/kernel_substitute.hpp"
#include "program/launch/launch_plan.hpp"
#include "program/program_state.hpp"
#include "runtime/schedule/late_release.hpp"

#include <oclpp/program/kernel.hpp>

namespace oclpp::detail {

/// The launch that the submit path last passed with nothing to order or to hold. The driver's kernel still
/// has its arguments, so it can be made again with no further checks as long as nothing changes but plain
/// values, or buffers for others that the queue already knows.
struct Approval {
    struct Slot {
        /// Of a plain value, and where it lies; for a buffer, 0 and its Arg.
        std::size_t size = 0;
        const void* source = nullptr;
    };

    /// Null if there is none. It is compared, never followed.
    const KernelOp* operation = nullptr;
    std::uint64_t token = 0;
    unsigned given = 0;
    /// The bits of `LaunchSettings::changed` that call for the submit path.
    std::uint64_t needs_check = 0;
    /// The bits of the arguments that come from the kernel and not from the command.
    std::uint64_t from_bound = 0;
    std::vector<Slot> slots;
    /// Never empty. The first one's arguments are at hand.
    std::vector<NdRange> ranges;
    cl_uint rank = 0;
    const std::size_t* offset = nullptr;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
    bool has_tails = false;
};

/// A second driver kernel, for launches with shared virtual memory. What a driver's kernel has been told of
/// that can't be taken back: on NVIDIA such a parameter takes no buffer any more, and a list of freed memory
/// crashes.
struct SvmKernel {
    Handle<cl_kernel> handle;
    /// The parameters that have had addresses, and whether it has had a list.
    std::vector<bool> addresses;
    bool has_list = false;
    /// What is on the first kernel's list, where a foreign maker's arguments left no choice but that one.
    std::vector<Ref<MemoryState>> listed_on_first;
};

struct KernelState final : KernelHead {
    static constexpr cl_int invalid_status = CL_INVALID_KERNEL;
    static constexpr std::string_view type_name = "Kernel";

    KernelState(Handle<cl_kernel> raw, ProgramState& of, const Signature& known);
    ~KernelState() override;

    /// Null only if there is a `substitute`.
    Handle<cl_kernel> handle;
    Ref<ProgramState> program;
    const Signature& signature;
    /// The kernel's name, in storage that outlives it.
    const char* lasting_name;
    /// For each of the context's devices.
    std::vector<KernelLimits> limits;
    LaunchSettings defaults;
    std::unique_ptr<KernelSubstitute> substitute;

    /// Like the spare command, it is kept so that a launch need not allocate.
    std::atomic<Operation*> spare_launch = nullptr;

    /// Guards the rest, and the driver's kernel from the first argument set until it is enqueued.
    LightMutex mutex;
    std::vector<Arg> bound;
    std::vector<Arg> reached;
    /// The bits of the bound arguments whose type fits whatever the value.
    std::uint64_t bound_plain = 0;
    std::uint64_t bound_changed = 0;
    /// Counts the snapshots and the changes of a bound argument's type. Only the latest launch can be
    /// approved.
    std::uint64_t ticket = 0;
    Approval approval;
    /// Someone has the raw handle, and may set arguments through it.
    bool exposed = false;
    SvmKernel svm_kernel;
    LateRelease late_release;
    /// For a foreign kernel, the arguments that its maker may have set and the library has not.
    std::vector<bool> set_outside;
};

/// Throws Error if the handle is empty.
inline KernelState& kernel_of(const Ref<KernelHead>& head) {
    if (!head) {
        throw_empty(KernelState::invalid_status, KernelState::type_name);
    }
    return static_cast<KernelState&>(*head);
}

Handle<cl_kernel> create_kernel(const ProgramState& program, const std::string& name);

inline cl_int enqueue(cl_command_queue queue, cl_kernel kernel, const NdRange& range, cl_uint count,
                      const cl_event* waits, cl_event* event) {
    return clEnqueueNDRangeKernel(queue, kernel, range.rank, range.offset_or_null(), range.global.data(),
                                  range.local_or_null(), count, waits, event);
}

/// Throws the error of a failed `clEnqueueNDRangeKernel`.
[[noreturn]] void throw_launch_refused(const KernelState& kernel, const NdRange& range, cl_int status);

} // namespace oclpp::detail
