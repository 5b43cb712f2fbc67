#include "program/launch/svm_launch.hpp"

#include "memory/svm/svm.hpp"
#include "runtime/schedule/issue.hpp"

#include <algorithm>

namespace oclpp::detail {

void store_svm_address(Arg& arg, const void* address) {
    arg.word = reinterpret_cast<std::uintptr_t>(address);
    arg.object = find_svm(address);
}

Arg arena_arg(const SvmArena& arena) {
    static constexpr ArgType type{.kind = ArgKind::svm_arena};
    Arg arg;
    arg.type = &type;
    arg.object = Internals::state(arena);
    return arg;
}

MemoryState* checked_svm(const Arg& arg, const ContextState& context, const Callback<std::string()>& prefix) {
    auto* const memory = static_cast<MemoryState*>(arg.object.get());
    if (memory == nullptr && arg.type->kind == ArgKind::svm_buffer) {
        throw ArgError(CL_INVALID_MEM_OBJECT, prefix() + "the SvmBuffer is an empty handle; build it first");
    }
    if (memory == nullptr && arg.word != 0 && !arg.type->unchecked) {
        throw ArgError(CL_INVALID_ARG_VALUE,
                       prefix() + "the address is in no SvmBuffer and no memory of an SvmAllocator; for "
                                  "other shared memory, use unchecked()");
    }
    if (memory != nullptr && memory->context.get() != &context) {
        throw ArgError(
            CL_INVALID_CONTEXT,
            prefix() + "the memory and the kernel belong to different contexts; make both from one Context");
    }
    if (memory != nullptr && memory->deallocated) {
        throw ArgError(CL_INVALID_ARG_VALUE,
                       prefix() + "its container has grown or gone since it was given; give it again");
    }
    if (memory == nullptr && arg.word != 0) {
        require_svm(context, SvmGrain::coarse);
    }
    return memory;
}

void SvmLaunch::clear() noexcept {
    allocations_.clear();
    foreign_.clear();
    used_ = reaches_ = false;
}

void SvmLaunch::add(MemoryState* memory) {
    used_ = true;
    if (memory != nullptr && memory->bytes != 0) {
        allocations_.emplace_back(memory);
    }
}

void SvmLaunch::add_reached(const Arg& target, const KernelState& kernel, Uses& uses) {
    const auto prefix = [&] { return cat("kernel '", kernel.signature.name, "', reaches(): "); };
    const auto reach = [&](MemoryState& memory) {
        const bool read_only =
            target.type->access == Access::read_only || has_any(memory.flags, MemFlags::read_only);
        if (memory.bytes != 0) {
            uses.push_back(memory.use_by_kernel(true, !read_only));
        }
        add(&memory);
    };
    used_ = reaches_ = true;
    if (target.type->kind == ArgKind::svm_arena) {
        auto& arena = static_cast<SvmArenaState&>(*target.object);
        require_same_context(*arena.context, prefix() + "the allocator", *kernel.program->context,
                             "the kernel");
        const std::scoped_lock lock(arena.mutex);
        for (const auto& [address, memory] : arena.allocations) {
            reach(*memory);
        }
    } else if (MemoryState* memory = checked_svm(target, *kernel.program->context, prefix)) {
        reach(*memory);
    } else if (target.word != 0) {
        foreign_.push_back(
            reinterpret_cast<void*>(target.word)); // NOLINT(performance-no-int-to-ptr): it was one
    }
}

std::vector<const MemoryState*> SvmLaunch::distinct_allocations() const {
    std::vector<const MemoryState*> all;
    std::ranges::transform(allocations_, std::back_inserter(all), &Ref<MemoryState>::get);
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    return all;
}

cl_kernel SvmLaunch::prepare_kernel(KernelState& kernel, const std::vector<bool>& addresses, bool all_given,
                                    Handle<cl_kernel>& replaced) const {
    std::vector<void*> list = foreign_;
    if (reaches_) {
        std::ranges::transform(distinct_allocations(), std::back_inserter(list),
                               [](const MemoryState* memory) { return memory->svm_at(0); });
    }
    SvmKernel& svm = kernel.svm_kernel;
    if (all_given) {
        if (!svm.handle || svm.addresses != addresses || (svm.has_list && list.empty())) {
            replaced = std::exchange(svm.handle, create_kernel(*kernel.program, kernel.signature.name));
            svm.addresses = addresses;
        }
        svm.has_list = !list.empty();
    } else if (!list.empty()) {
        for (const Ref<MemoryState>& memory : allocations_) {
            if (std::ranges::count(svm.listed_on_first, memory) == 0) {
                svm.listed_on_first.push_back(memory);
            }
        }
    }
    cl_kernel raw = all_given ? svm.handle.get() : kernel.handle.get();
    if (!list.empty()) {
        check(clSetKernelExecInfo(raw, CL_KERNEL_EXEC_INFO_SVM_PTRS, list.size() * sizeof(void*),
                                  static_cast<const void*>(list.data())),
              "clSetKernelExecInfo");
    }
    return raw;
}

void SvmLaunch::while_unmapped(Issue& issue, const Callback<void()>& launch) const {
    std::vector<const MemoryState*> all = distinct_allocations();
    std::erase_if(all, [](const MemoryState* memory) { return !memory->stays_mapped(); });
    std::size_t unmapped = 0;
    const auto map_again = [&] {
        for (const MemoryState* memory : std::span(all).first(unmapped)) {
            issue.call(clEnqueueSVMMap, cl_bool{CL_FALSE}, cl_map_flags{CL_MAP_READ | CL_MAP_WRITE},
                       memory->svm_at(0), memory->bytes);
        }
    };
    try {
        for (; unmapped < all.size(); ++unmapped) {
            unmap_svm(issue, all[unmapped]->svm_at(0));
        }
        launch();
    } catch (...) {
        // The caller takes a command that throws to have left the memory alone.
        reporting([&] {
            map_again();
            if (unmapped != 0) {
                issue.wait_for_calls();
            }
        });
        throw;
    }
    map_again();
}

} // namespace oclpp::detail
