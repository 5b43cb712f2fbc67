#pragma once

#include "base/light_mutex.hpp"
#include "program/launch_plan.hpp"
#include "program/program_state.hpp"

#include <oclpp/program/kernel.hpp>

namespace oclpp::detail {

/// The launch that the submit path last passed with nothing to order or to hold. The driver's kernel still
/// has its arguments, so as long as only plain values change, it can be made again with no further checks.
struct Approval {
    struct Value {
        std::size_t size = 0;
        const void* bytes = nullptr;
    };

    /// Null if there is none. It is compared, never followed.
    const KernelOp* operation = nullptr;
    std::uint64_t token = 0;
    unsigned given = 0;
    /// The bits of `LaunchSettings::changed` that call for the submit path.
    std::uint64_t needs_check = 0;
    /// The bits of the arguments that come from the kernel and not from the command.
    std::uint64_t from_bound = 0;
    /// Where each plain value lies.
    std::vector<Value> values;
    std::vector<NdRange> ranges;
};

struct KernelState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_KERNEL;
    static constexpr std::string_view type_name = "Kernel";

    KernelState(Handle<cl_kernel> raw, ProgramState& of, const Signature& known);
    ~KernelState() override;

    Handle<cl_kernel> handle;
    Ref<ProgramState> program;
    const Signature& signature;
    /// The kernel's name, in storage that outlives it.
    const char* lasting_name;
    /// For each of the context's devices.
    std::vector<KernelLimits> limits;
    LaunchSettings defaults;

    /// Dropped operations, kept so that a launch need not allocate.
    std::atomic<KernelOp*> spare_command = nullptr;
    std::atomic<Operation*> spare_launch = nullptr;

    /// Guards the rest, and the driver's kernel from the first argument set until it is enqueued.
    LightMutex mutex;
    std::vector<Arg> bound;
    /// The bits of the bound arguments whose type fits whatever the value.
    std::uint64_t bound_plain = 0;
    std::uint64_t bound_changed = 0;
    /// Counts the snapshots and the changes of a bound argument's type. Only the latest launch can be
    /// approved.
    std::uint64_t ticket = 0;
    Approval approval;
    /// Someone has the raw handle, and may set arguments through it.
    bool exposed = false;
    /// For a foreign kernel, the arguments that its maker may have set and the library has not.
    std::vector<bool> left_to_maker;
};

/// Throws the error of a failed `clSetKernelArg`.
[[noreturn]] void throw_arg_refused(const KernelState& kernel, std::size_t index, cl_int status);
/// Throws the error of a failed `clEnqueueNDRangeKernel`.
[[noreturn]] void throw_launch_refused(const KernelState& kernel, const NdRange& range, cl_int status);

} // namespace oclpp::detail
