#pragma once

#include "memory/memory_state.hpp"

#include <map>

namespace oclpp::detail {

/// Throws Unsupported unless all the context's devices have this grain.
void require_svm(const ContextState& context, SvmGrain grain);

/// New shared virtual memory, which is freed when the state is gone and the device is done with it.
Ref<MemoryState> allocate_svm(const Ref<ContextState>& context, std::size_t bytes, std::size_t alignment,
                              SvmGrain grain, MemFlags flags);

/// The library's allocation that holds `address`, if there is one.
Ref<MemoryState> find_svm(const void* address);

void unmap_svm(Issue& issue, void* address);

struct SvmArenaState final : Numbered {
    SvmArenaState(Ref<ContextState> of, SvmGrain with) : context(std::move(of)), grain(with) {}

    Ref<ContextState> context;
    SvmGrain grain;
    std::mutex mutex;
    std::map<const void*, Ref<MemoryState>> allocations;
};

} // namespace oclpp::detail
