#pragma once

#include "memory/buffer/sub_buffer_store.hpp"
#include "memory/external.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/schedule/completion.hpp"
#include "runtime/schedule/tracker.hpp"

#include <oclpp/memory/image.hpp>

namespace oclpp::detail {

inline constexpr MemFlags device_access_flags =
    MemFlags::read_write | MemFlags::read_only | MemFlags::write_only;
inline constexpr MemFlags host_access_flags =
    MemFlags::host_read_only | MemFlags::host_write_only | MemFlags::host_no_access;
inline constexpr MemFlags host_pointer_flags =
    MemFlags::use_host_ptr | MemFlags::alloc_host_ptr | MemFlags::copy_host_ptr;

struct ImageLayout : ImageShape {
    std::size_t pixel_bytes = 0;
    /// From row to row as ordering counts: in the buffer under the image, else with no padding.
    std::size_t row_bytes = 0;
};

struct SvmBlock {
    std::byte* address = nullptr;
    SvmGrain grain = SvmGrain::coarse;
    /// It is an SvmAllocator's.
    bool in_container = false;
};

/// What a command does with a range of memory.
enum class Touch : std::uint8_t { read, write, both };

/// A buffer, unless it has `image` or `svm`.
struct MemoryState final : MemoryHead {
    static constexpr cl_int invalid_status = CL_INVALID_MEM_OBJECT;
    static constexpr std::string_view type_name = "Buffer";

    /// What a new state is made of.
    struct Parts {
        /// Null for length zero, and for shared virtual memory.
        Handle<cl_mem> handle = {};
        Ref<ContextState> context = {};
        std::size_t bytes = 0;
        MemFlags flags{};
        /// The root, for a sub-buffer; the buffer, for an image over one.
        Ref<MemoryState> parent = {};
        std::size_t origin = 0;
        void* host_pointer = nullptr;
        SubBufferStore::Kept kept = nullptr;
        std::optional<ImageLayout> image = {};
        std::optional<SvmBlock> svm = {};
        /// For a root that has one already.
        Ref<Tracker> tracker = {};
    };

    explicit MemoryState(Parts parts);
    ~MemoryState() override;

    /// `begin` counts from the start of this buffer.
    [[nodiscard]] Use use(std::size_t begin, std::size_t length, Touch touch) const {
        const bool reads = touch != Touch::write;
        const bool writes = touch != Touch::read;
        return {tracker.get(), origin + begin, origin + begin + length, reads, writes, {},
                origin,        origin + span};
    }

    [[nodiscard]] Use use_all(Touch touch) const { return use(0, span, touch); }
    [[nodiscard]] bool in_container() const noexcept { return svm && svm->in_container; }
    /// Whether it is mapped for the host, except during a launch that uses it.
    [[nodiscard]] bool stays_mapped() const noexcept {
        return svm && svm->in_container && svm->grain == SvmGrain::coarse;
    }
    /// What stays mapped counts as written, since two launches must not unmap and map it at once.
    [[nodiscard]] Use use_by_kernel(bool reads, bool writes) const {
        Use all = use_all(Touch::both);
        all.reads = reads;
        all.writes = writes || stays_mapped();
        return all;
    }
    /// The address of a byte of shared virtual memory.
    [[nodiscard]] std::byte* svm_at(std::size_t offset) const noexcept {
        return svm ? svm->address + offset : nullptr;
    }

    /// What the driver acquires and releases, for memory that has another owner.
    [[nodiscard]] cl_mem owners_handle() const noexcept { return (transit ? transit : handle).get(); }

    // In this order, a sub-buffer lets go of its handle before its root can go.
    Ref<ContextState> context;
    Ref<MemoryState> parent;
    /// Its owner, if it has another. It outlives the handle.
    Ref<External> external;
    /// On the staged path, while it is acquired.
    HostView staging;
    /// The driver's buffer, for `DriverAccess::is_transit`.
    Handle<cl_mem> transit;
    /// For a sub-buffer, keeps it in its root's `sub_buffers`.
    SubBufferStore::Kept kept;
    Handle<cl_mem> handle;
    MemFlags flags;
    std::size_t origin;
    void* host_pointer;
    Ref<Tracker> tracker;
    std::optional<ImageLayout> image;
    std::optional<SvmBlock> svm;
    /// The bytes that ordering counts, with the padding of an image over a buffer.
    std::size_t span;
    /// Its SvmAllocator has been told to deallocate it.
    std::atomic<bool> deallocated = false;
    /// For a root, on a driver that needs it.
    std::optional<SubBufferStore> sub_buffers;
    /// The generations of a queue in which a launch has been admitted to read it, and to use it in any way.
    /// In those, another launch may take it with no new admission.
    std::atomic<std::uint64_t> readable_in = 0;
    std::atomic<std::uint64_t> usable_in = 0;
    /// Only for the check of leaks.
    Site made_at;
    /// Called last, with the state still whole. A pool takes its memory back here.
    Callback<void(MemoryState&)> on_release;
};

/// Makes the state, so that wrapping its handle later finds it.
Ref<MemoryState> make_memory(MemoryState::Parts parts);
Memory to_memory(const Ref<MemoryState>& state, const Queue& default_queue);

/// The state of a foreign buffer. Throws Error if the handle is none.
Ref<MemoryState> intern_foreign_buffer(Handle<cl_mem> handle);
/// What the driver says of any foreign memory object, but for its parent.
MemoryState::Parts parts_of_foreign(Handle<cl_mem> handle);
/// A new state for a foreign memory object. Its commands are ordered after those of earlier states.
Ref<MemoryState> make_foreign(MemoryState::Parts parts);

/// Throws Error if the handle is empty.
MemoryState& memory_of(const Ref<MemoryHead>& head);
inline MemoryState& memory_of(const Memory& memory) {
    return memory_of(Internals::state(memory));
}

/// Notes where the user has made `memory`, and gives it back.
inline Memory made_at(Memory memory, Site site) {
    MemoryState& state = memory_of(memory);
    state.context->note_made(state.made_at, site);
    return memory;
}

/// Has the driver allocate `memory` on a device now, not at its first use, and waits for that. `flags` are
/// those of a migration. Throws Error if the device is full.
void place_on_device(ContextState& context, std::size_t device_index, cl_mem memory,
                     cl_mem_migration_flags flags);

/// Gives `count * element_size`. Throws Error if that is above the limit of one of the context's devices.
OCLPP_API std::size_t allocation_bytes(const ContextState& context, std::size_t count,
                                       std::size_t element_size);
/// Throws Error if the flags contradict each other or are not OpenCL's.
void check_flags(MemFlags flags);
/// With `read_write` if they have none of the flags for kernels' access.
MemFlags with_device_access(MemFlags flags);
/// The access flags of a part of, or a view of, memory with the flags `parent`: the parent's unless given.
/// Throws Error, speaking of `noun`, if they would be wider than the parent's.
MemFlags inherited_access(MemFlags given, MemFlags parent, std::string_view noun);

} // namespace oclpp::detail
