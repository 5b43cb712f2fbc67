#pragma once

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
    };

    explicit MemoryState(Parts parts);
    ~MemoryState() override;

    /// `begin` counts from the start of this buffer.
    [[nodiscard]] Use use(std::size_t begin, std::size_t length, bool reads, bool writes) const {
        return {tracker.get(), origin + begin, origin + begin + length, reads, writes};
    }

    Handle<cl_mem> handle;
    Ref<ContextState> context;
    MemFlags flags;
    Ref<MemoryState> parent;
    std::size_t origin;
    void* host_pointer;
    Ref<Tracker> tracker;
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
