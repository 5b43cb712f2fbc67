#pragma once

#include "base/light_mutex.hpp"
#include "program/kernel_substitute.hpp"
#include "program/launch/launch_plan.hpp"
#include "program/program_state.hpp"
#include "runtime/schedule/tracker.hpp"

#include <oclpp/program/kernel.hpp>

namespace oclpp::detail {

/// A second driver kernel, for launches with shared virtual memory, since a driver kernel never forgets such
/// memory. On NVIDIA a parameter that has had an address takes no buffer any more, and a launch crashes if
/// memory on the kernel's list has been freed.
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

    /// Releases driver kernels of this kernel, once the driver can do without them.
    void retire(std::vector<Handle<cl_kernel>> driver_kernels) const;
    /// What a launch adds to its uses, if there is a `launches`.
    [[nodiscard]] Use use_by_launch() noexcept {
        was_launched.store(true, std::memory_order_relaxed);
        return {.tracker = launches.get(), .begin = 0, .end = 1};
    }
    /// Notes that bound arguments have been replaced by others of their types.
    OCLPP_INLINE void note_edit(std::uint64_t bits) noexcept OCLPP_REQUIRES(mutex) {
        edited |= bits;
        version.store(version.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    }
    /// Notes any other change, so that every LaunchReplay validates its launch anew.
    void note_reshaping() noexcept OCLPP_REQUIRES(mutex) { last_reshaped = ++version; }

    /// Null only if there is a `substitute`.
    Handle<cl_kernel> handle;
    Ref<ProgramState> program;
    const Signature& signature;
    /// The kernel's name, in storage that outlives it.
    const char* interned_name;
    /// For each of the context's devices.
    std::vector<KernelLimits> limits;
    std::unique_ptr<KernelSubstitute> substitute;
    /// On a driver whose kernels must outlive their launches, it tracks those as if they were uses of memory.
    Ref<Tracker> launches;
    std::atomic<bool> was_launched = false;
    /// Only for the check of leaks.
    Site made_at;

    /// Like the spare command, these are kept so that a launch need not allocate.
    std::array<std::atomic<KernelOp*>, 15> more_spare_commands{};
    std::atomic<Operation*> spare_launch = nullptr;

    /// Also guards the driver's kernel from the first argument set until it is enqueued. It is taken after a
    /// queue's lock.
    LightMutex mutex;
    LaunchSettings defaults OCLPP_GUARDED_BY(mutex);
    std::vector<Arg> bound OCLPP_GUARDED_BY(mutex);
    std::vector<Arg> reached OCLPP_GUARDED_BY(mutex);
    /// The bits of the bound arguments whose type fits whatever the value.
    std::uint64_t bound_plain OCLPP_GUARDED_BY(mutex) = 0;
    /// Counts the changes. It may be read without the lock.
    std::atomic<std::uint64_t> version = 1;
    /// The version that the last reshaping gave, and the bits of all arguments that were ever edited.
    std::uint64_t last_reshaped OCLPP_GUARDED_BY(mutex) = 1;
    std::uint64_t edited OCLPP_GUARDED_BY(mutex) = 0;
    /// The LaunchReplay whose arguments `handle` has, if any. It is reached through a pointer, under the
    /// lock.
    const void* loaded = nullptr;
    /// Further driver kernels, which a LaunchReplay takes and gives back. There is room for all of them.
    std::vector<Handle<cl_kernel>> spare_driver_kernels OCLPP_GUARDED_BY(mutex);
    std::size_t driver_kernels_made OCLPP_GUARDED_BY(mutex) = 0;
    /// Someone has the raw handle, and may set arguments through it.
    bool exposed OCLPP_GUARDED_BY(mutex) = false;
    SvmKernel svm_kernel OCLPP_GUARDED_BY(mutex);
    /// For a foreign kernel, the arguments that its maker may have set and the library has not.
    std::vector<bool> set_outside OCLPP_GUARDED_BY(mutex);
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
