#pragma once

#include "memory/sub_buffer_store.hpp"
#include "runtime/queue_state.hpp"
#include "runtime/tracker.hpp"

#include <oclpp/memory/memory.hpp>

namespace oclpp::detail {

inline constexpr MemFlags device_access_flags =
    MemFlags::read_write | MemFlags::read_only | MemFlags::write_only;
inline constexpr MemFlags host_access_flags =
    MemFlags::host_read_only | MemFlags::host_write_only | MemFlags::host_no_access;
inline constexpr MemFlags host_pointer_flags =
    MemFlags::use_host_ptr | MemFlags::alloc_host_ptr | MemFlags::copy_host_ptr;

struct MemoryState final : MemoryHead {
    static constexpr cl_int invalid_status = CL_INVALID_MEM_OBJECT;
    static constexpr std::string_view type_name = "Buffer";

    /// What a new state is made of.
    struct Parts {
        /// Null for length zero.
        Handle<cl_mem> handle = {};
        Ref<ContextState> context = {};
        std::size_t bytes = 0;
        MemFlags flags{};
        /// The root, for a sub-buffer.
        Ref<MemoryState> parent = {};
        std::size_t origin = 0;
        void* host_pointer = nullptr;
        SubBufferStore::Kept kept = nullptr;
    };

    explicit MemoryState(Parts parts);
    ~MemoryState() override;

    /// `begin` counts from the start of this buffer.
    [[nodiscard]] Use use(std::size_t begin, std::size_t length, bool reads, bool writes) const {
        return {tracker.get(), origin + begin, origin + begin + length, reads, writes};
    }

    // In this order, a sub-buffer lets go of its handle before its root can go.
    Ref<ContextState> context;
    Ref<MemoryState> parent;
    SubBufferStore::Kept kept;
    Handle<cl_mem> handle;
    MemFlags flags;
    std::size_t origin;
    void* host_pointer;
    Ref<Tracker> tracker;
    /// For a root, on a driver that needs it.
    std::optional<SubBufferStore> sub_buffers;
    /// The queue tokens under which a launch's reading, and any use at all, needs no more noting. They are
    /// touched only under the lock of the queue that runs solo.
    std::uint64_t read_token = 0;
    std::uint64_t any_use_token = 0;
    /// Called last, with the state still whole. A pool takes its memory back here.
    Callback<void(MemoryState&)> on_release;
};

/// Makes the state, so that wrapping its handle later finds it.
Ref<MemoryState> make_memory(MemoryState::Parts parts);
Memory to_memory(const Ref<MemoryState>& state, const Queue& default_queue);

/// Throws Error if the handle is empty.
MemoryState& memory_of(const Ref<MemoryHead>& head);
inline MemoryState& memory_of(const Memory& memory) {
    return memory_of(Internals::state(memory));
}

/// Gives `count * element_size`. Throws Error if that is above the limit of one of the context's devices.
std::size_t allocation_bytes(const ContextState& context, std::size_t count, std::size_t element_size);
/// Throws Error if the flags contradict each other or are not OpenCL's.
void check_flags(MemFlags flags);

} // namespace oclpp::detail
