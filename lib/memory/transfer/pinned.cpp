#include "base/immortal.hpp"
#include "memory/memory_state.hpp"
#include "memory/transfer/pinned_block.hpp"

#include <oclpp/memory/pinned.hpp>
#include <oclpp/memory/read_vec.hpp>

#include <algorithm>
#include <unordered_map>

namespace oclpp::detail {
namespace {

struct Allocation {
    Allocation(ContextState& context, std::size_t bytes)
        : block(context.handle.get(), Handle<cl_command_queue>::retain(context.private_queue()), bytes),
          range({block.data(), bytes}) {}

    PinnedBlock block;
    PinnedRange range;
};

struct PinnedAllocations {
    std::mutex mutex;
    std::unordered_map<void*, std::unique_ptr<Allocation>> by_address;
};

} // namespace

void* allocate_pinned(const Context& context, std::size_t count, std::size_t size, std::size_t alignment) {
    ContextState& state = state_of(context);
    const std::size_t bytes = std::max<std::size_t>(1, allocation_bytes(state, count, size));
    std::size_t space = bytes + (alignment > state.devices.front().align_bytes ? alignment : 0);
    auto allocation = std::make_unique<Allocation>(state, space);
    void* memory = allocation->block.data();
    if (std::align(alignment, bytes, memory, space) == nullptr) {
        refuse(CL_INVALID_HOST_PTR, "the driver's pinned memory is not aligned to ", alignment, " bytes");
    }
    auto& all = immortal<PinnedAllocations>();
    const std::scoped_lock lock(all.mutex);
    all.by_address.emplace(memory, std::move(allocation));
    return memory;
}

void free_pinned(void* memory) noexcept {
    auto& all = immortal<PinnedAllocations>();
    std::unique_lock lock(all.mutex);
    const auto allocation = all.by_address.extract(memory);
    // Freeing it waits for the driver.
    lock.unlock();
}

std::shared_ptr<void> transfer_memory(const Context& context, const Device& device, std::size_t bytes,
                                      std::size_t alignment) {
    alignment = std::max(alignment, alignof(std::max_align_t));
    if (!device.shares_host_memory()) {
        try {
            return {allocate_pinned(context, bytes, 1, alignment), free_pinned};
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): ordinary memory serves, more slowly
        }
    }
    const auto aligned = static_cast<std::align_val_t>(alignment);
    void* const memory = operator new(bytes, aligned);
    expect_large_write(memory, bytes);
    return {memory, [aligned](void* block) { operator delete(block, aligned); }};
}

} // namespace oclpp::detail
