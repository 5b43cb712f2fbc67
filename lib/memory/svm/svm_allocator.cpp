#include "memory/svm/svm.hpp"

#include <oclpp/memory/svm_allocator.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

SvmArenaState& arena_of(const SvmArena& arena) {
    return static_cast<SvmArenaState&>(*Internals::state(arena));
}

} // namespace

SvmArena::SvmArena(const Context& context, SvmGrain grain, Site site) {
    located(site, [&] { require_svm(state_of(context), grain); });
    state_ = make_ref<SvmArenaState>(Internals::state(context), grain);
}

Context SvmArena::context() const {
    return to_context(arena_of(*this).context);
}

SvmGrain SvmArena::grain() const noexcept {
    return arena_of(*this).grain;
}

void* SvmArena::allocate_bytes(std::size_t count, std::size_t size, std::size_t alignment) const {
    SvmArenaState& arena = arena_of(*this);
    const std::size_t bytes = std::max<std::size_t>(1, allocation_bytes(*arena.context, count, size));
    const Ref<MemoryState> memory = allocate_svm(arena.context, bytes, alignment, arena.grain, {});
    std::byte* const address = memory->svm_at(0);
    if (arena.grain == SvmGrain::coarse) {
        check(clEnqueueSVMMap(arena.context->private_queue(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, address,
                              bytes, 0, nullptr, nullptr),
              "clEnqueueSVMMap");
    }
    memory->svm = SvmBlock{.address = address, .grain = arena.grain, .in_container = true};
    const std::scoped_lock lock(arena.mutex);
    arena.allocations.emplace(address, memory);
    return address;
}

void SvmArena::free(const void* memory) const noexcept {
    SvmArenaState& arena = arena_of(*this);
    std::unique_lock lock(arena.mutex);
    const auto allocation = arena.allocations.extract(memory);
    lock.unlock();
    if (allocation) {
        allocation.mapped()->deallocated = true;
    }
}

} // namespace oclpp::detail
