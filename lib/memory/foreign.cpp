// Wrapping memory objects that were made with the C API.
#include "base/registry.hpp"
#include "driver/query.hpp"
#include "memory/memory_state.hpp"

namespace oclpp::detail {
namespace {

/// The tracker of a foreign root. It lasts while that is wrapped or its commands run, so that a wrapper which
/// is made for one command is ordered after the one before.
struct ForeignRoot final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_MEM_OBJECT;
    static constexpr std::string_view type_name = "Buffer";

    explicit ForeignRoot(cl_mem own) : raw(own) {}
    ~ForeignRoot() override { Registry<ForeignRoot>::remove(raw, this); }

    cl_mem raw;
    Ref<Tracker> tracker = make_ref<Tracker>();
};

} // namespace

Ref<MemoryState> make_foreign(MemoryState::Parts parts) {
    if (parts.parent) {
        return make_ref<MemoryState>(std::move(parts));
    }
    const Ref<ForeignRoot> root = Registry<ForeignRoot>::intern(
        parts.handle.get(), [&] { return make_ref<ForeignRoot>(parts.handle.get()); });
    parts.tracker = root->tracker;
    Ref<MemoryState> memory = make_ref<MemoryState>(std::move(parts));
    memory->on_release = [root](MemoryState& gone) {
        // The handle is kept so that no other object gets its address meanwhile.
        retire_after(Completion::of(*gone.tracker),
                     std::make_shared<std::pair<Ref<ForeignRoot>, Handle<cl_mem>>>(root, gone.handle));
    };
    return memory;
}

MemoryState::Parts parts_of_foreign(Handle<cl_mem> handle) {
    cl_mem raw = handle.get();
    const Context context = Context::retain(query<cl_context>(clGetMemObjectInfo, raw, CL_MEM_CONTEXT));
    const auto flags = static_cast<MemFlags>(query<cl_mem_flags>(clGetMemObjectInfo, raw, CL_MEM_FLAGS));
    return {.handle = std::move(handle),
            .context = Internals::state(context),
            .bytes = query<std::size_t>(clGetMemObjectInfo, raw, CL_MEM_SIZE),
            .flags = flags,
            .origin = query<std::size_t>(clGetMemObjectInfo, raw, CL_MEM_OFFSET),
            .host_pointer = has_any(flags, MemFlags::use_host_ptr)
                                ? query<void*>(clGetMemObjectInfo, raw, CL_MEM_HOST_PTR)
                                : nullptr};
}

// NOLINTNEXTLINE(misc-no-recursion): a root has no parent
Ref<MemoryState> intern_foreign_buffer(Handle<cl_mem> handle) {
    cl_mem raw = handle.get();
    Ref<MemoryState> parent;
    if (raw != nullptr) {
        if (query<cl_mem_object_type>(clGetMemObjectInfo, raw, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
            refuse(CL_INVALID_MEM_OBJECT,
                   "this handle is an image or a pipe, and cannot be wrapped as a Buffer");
        }
        if (auto* root = query<cl_mem>(clGetMemObjectInfo, raw, CL_MEM_ASSOCIATED_MEMOBJECT)) {
            parent = intern_foreign_buffer(Handle<cl_mem>::retain(root));
        }
    }
    return Registry<MemoryState>::intern(raw, [&] {
        MemoryState::Parts parts = parts_of_foreign(std::move(handle));
        parts.parent = parent;
        return make_foreign(std::move(parts));
    });
}

Memory wrap_buffer(Handle<cl_mem> handle, const ElementType& element) {
    Memory memory = to_memory(intern_foreign_buffer(std::move(handle)), {});
    check_view(memory, element, 1, {});
    return memory;
}

} // namespace oclpp::detail
