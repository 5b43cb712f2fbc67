#include "memory/svm/svm.hpp"

#include "base/immortal.hpp"
#include "runtime/device_query.hpp"
#include "runtime/schedule/issue.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// That of `long16`, which is what a driver gives by default and the most that it must.
constexpr std::size_t greatest_alignment = 128;

struct Allocations {
    std::mutex mutex;
    std::map<const std::byte*, MemoryState*> by_address;
};

/// Spares the transfers of a program without shared virtual memory the look-up.
std::atomic<bool> ever_allocated = false;

struct DriverHeap {
    std::mutex mutex;
};

/// Keeps allocations and frees apart, for a driver that doesn't.
std::unique_lock<std::mutex> lock_heap(const ContextState& context) {
    return context.quirks().svm_heap_is_unlocked ? std::unique_lock(immortal<DriverHeap>().mutex)
                                                 : std::unique_lock<std::mutex>();
}

/// One allocation of the driver's.
struct SvmAllocation {
    SvmAllocation(Ref<ContextState> of, cl_svm_mem_flags flags, std::size_t bytes) : context(std::move(of)) {
        const auto lock = lock_heap(*context);
        address = static_cast<std::byte*>(clSVMAlloc(context->handle.get(), flags, bytes, 0));
        if (address == nullptr) {
            throw_driver_error(CL_MEM_OBJECT_ALLOCATION_FAILURE,
                               cat("allocating ", bytes, " bytes of shared virtual memory"));
        }
    }
    SvmAllocation(const SvmAllocation&) = delete;
    SvmAllocation& operator=(const SvmAllocation&) = delete;
    ~SvmAllocation() {
        // A driver that keeps a record of the map would take the next allocation at this address for mapped.
        if (mapped) {
            reporting([this] {
                cl_command_queue queue = context->private_queue();
                check(clEnqueueSVMUnmap(queue, address, 0, nullptr, nullptr), "clEnqueueSVMUnmap");
                check(clFinish(queue), "clFinish");
            });
        }
        const auto lock = lock_heap(*context);
        clSVMFree(context->handle.get(), address);
    }

    Ref<ContextState> context;
    std::byte* address = nullptr;
    bool mapped = false;
};

/// clSVMFree waits for nothing, so the memory is kept until its commands are over.
void release(MemoryState& memory, const std::shared_ptr<SvmAllocation>& block) {
    block->mapped = memory.stays_mapped();
    {
        auto& all = immortal<Allocations>();
        const std::scoped_lock lock(all.mutex);
        all.by_address.erase(block->address);
    }
    retire_after(Completion::of(*memory.tracker), block);
}

} // namespace

void require_svm(const ContextState& context, SvmGrain grain) {
    for (const DeviceFacts& facts : context.devices) {
        if (!facts.device.supports_svm(grain)) {
            refuse_feature(facts.device, "shared virtual memory of grain ", grain,
                           clSVMAlloc.exists() ? ""
                                               : ", since the OpenCL loader has only the functions of 1.2",
                           facts.device.supports_svm() ? "; it has a coarser one" : "; use a Buffer");
        }
    }
}

Ref<MemoryState> allocate_svm(const Ref<ContextState>& context, std::size_t bytes, std::size_t alignment,
                              SvmGrain grain, MemFlags flags) {
    if (alignment > greatest_alignment) {
        refuse(CL_INVALID_VALUE, "shared virtual memory is aligned to ", greatest_alignment,
               " bytes, but the type needs ", alignment);
    }
    const Ref<MemoryState> memory =
        make_memory({.context = context, .bytes = bytes, .flags = flags, .svm = SvmBlock{.grain = grain}});
    if (bytes == 0) {
        return memory;
    }
    auto bits = static_cast<cl_svm_mem_flags>(memory->flags);
    bits |= grain != SvmGrain::coarse ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0U;
    bits |= grain == SvmGrain::fine_with_atomics ? CL_MEM_SVM_ATOMICS : 0U;
    const auto block = std::make_shared<SvmAllocation>(context, bits, bytes);
    std::byte* const address = block->address;
    memory->svm = SvmBlock{.address = address, .grain = grain};
    memory->tracker->records_everything = true;
    memory->on_release = [block](MemoryState& gone) { release(gone, block); };
    auto& all = immortal<Allocations>();
    const std::scoped_lock lock(all.mutex);
    ever_allocated = true;
    all.by_address[address] = memory.get();
    return memory;
}

void unmap_svm(Issue& issue, void* address) {
    const DeviceFacts& device = issue.device();
    const bool needs_marker = device.quirks.svm_unmap_gives_no_event;
    issue.call("clEnqueueSVMUnmap", [&](cl_command_queue queue, cl_uint count, const cl_event* waits,
                                        cl_event* event) {
        const cl_int status = clEnqueueSVMUnmap(queue, address, count, waits, needs_marker ? nullptr : event);
        return status == CL_SUCCESS && needs_marker ? clEnqueueMarkerWithWaitList(queue, count, waits, event)
                                                    : status;
    });
}

Ref<MemoryState> find_svm(const void* address) {
    if (!ever_allocated.load(std::memory_order_relaxed)) {
        return {};
    }
    const auto* const byte = static_cast<const std::byte*>(address);
    auto& all = immortal<Allocations>();
    const std::scoped_lock lock(all.mutex);
    const auto next = all.by_address.upper_bound(byte);
    if (next == all.by_address.begin()) {
        return {};
    }
    const auto& [start, memory] = *std::prev(next);
    // Just past the end counts, as it does for a C++ pointer.
    return std::less_equal()(byte, start + memory->bytes) && memory->try_add_ref()
               ? Ref<MemoryState>::adopt(memory)
               : Ref<MemoryState>();
}

} // namespace oclpp::detail
