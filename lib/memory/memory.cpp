#include "base/query.hpp"
#include "base/registry.hpp"
#include "memory/memory_state.hpp"
#include "runtime/wait.hpp"

#include <bit>
#include <ostream>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace oclpp {
using namespace detail;
namespace {

/// One kind of access: the parent's unless given, and never wider than the parent's.
MemFlags narrowed(MemFlags given, MemFlags inherited, MemFlags widest, MemFlags narrowest,
                  std::string_view noun) {
    if (given != MemFlags{} && given != inherited && given != narrowest && inherited != widest) {
        refuse(CL_INVALID_VALUE, noun, " cannot be ", given, " when its parent is ", inherited,
               "; access can only be narrowed");
    }
    return given != MemFlags{} ? given : inherited;
}

} // namespace

MemFlags detail::with_device_access(MemFlags flags) {
    return has_any(flags, device_access_flags) ? flags : flags | MemFlags::read_write;
}

MemFlags detail::inherited_access(MemFlags given, MemFlags parent, std::string_view noun) {
    return narrowed(given & device_access_flags, parent & device_access_flags, MemFlags::read_write, {},
                    noun) |
           narrowed(given & host_access_flags, parent & host_access_flags, {}, MemFlags::host_no_access,
                    noun);
}

MemoryState::Parts detail::parts_of_foreign(Handle<cl_mem> handle) {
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
Ref<MemoryState> detail::intern_foreign_buffer(Handle<cl_mem> handle) {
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
        return make_ref<MemoryState>(std::move(parts));
    });
}

MemoryState::MemoryState(Parts parts)
    : context(std::move(parts.context)), parent(std::move(parts.parent)), kept(std::move(parts.kept)),
      handle(std::move(parts.handle)), flags(with_device_access(parts.flags)), origin(parts.origin),
      host_pointer(parts.host_pointer), tracker(parent ? parent->tracker : make_ref<Tracker>()),
      image(parts.image), svm(parts.svm) {
    bytes = parts.bytes;
    if (handle && !parent && !image && context->devices.front().fragile_sub_buffers) {
        sub_buffers.emplace(handle.get(), *tracker, *context);
    }
}

MemoryState::~MemoryState() {
    Registry<MemoryState>::remove(handle.get(), this);
    sub_buffers.reset();
    if (on_release) {
        reporting([this] { on_release(*this); });
    }
}

Ref<MemoryState> detail::make_memory(MemoryState::Parts parts) {
    const auto make = [&] { return make_ref<MemoryState>(std::move(parts)); };
    return parts.handle ? Registry<MemoryState>::intern(parts.handle.get(), make) : make();
}

Memory detail::to_memory(const Ref<MemoryState>& state, const Queue& default_queue) {
    return Internals::make<Memory>(Ref<MemoryHead>(state.get()), default_queue);
}

MemoryState& detail::memory_of(const Ref<MemoryHead>& head) {
    if (!head) {
        throw_empty(MemoryState::invalid_status, MemoryState::type_name);
    }
    return static_cast<MemoryState&>(*head);
}

std::size_t detail::allocation_bytes(const ContextState& context, std::size_t count,
                                     std::size_t element_size) {
    for (const DeviceFacts& device : context.devices) {
        if (count > device.max_alloc_bytes / element_size) {
            refuse(CL_INVALID_BUFFER_SIZE, "a buffer of ", count, " elements of ",
                   counted(element_size, "byte"), " is above the limit of ", device.max_alloc_bytes,
                   " bytes on device '", device.name, "'; split the data, for instance with a Pipeline");
        }
    }
    return checked_multiply(count, element_size, "the buffer's size");
}

void detail::place_on_device(ContextState& context, std::size_t device_index, cl_mem memory,
                             cl_mem_migration_flags flags) {
    cl_command_queue queue = context.private_queue(device_index);
    cl_event raw = nullptr;
    check(clEnqueueMigrateMemObjects(queue, 1, &memory, flags, 0, nullptr, &raw), "allocating device memory");
    wait_for_driver(queue, Handle<cl_event>::adopt(raw).get(), WaitMode::driver);
}

void detail::check_flags(MemFlags flags) {
    const auto count = [&](MemFlags group) {
        return std::popcount(static_cast<std::uint64_t>(flags & group));
    };
    if ((flags & (device_access_flags | host_access_flags | host_pointer_flags)) != flags) {
        refuse(CL_INVALID_VALUE,
               "the flags have bits that are no MemFlags: ", static_cast<std::uint64_t>(flags));
    }
    if (count(device_access_flags) > 1 || count(host_access_flags) > 1 ||
        (has_any(flags, MemFlags::use_host_ptr) && count(host_pointer_flags) > 1)) {
        refuse(CL_INVALID_VALUE, "the flags ", flags, " contradict each other");
    }
}

MemFlags Memory::flags() const {
    return memory_of(state_).flags;
}

Context Memory::context() const {
    return to_context(memory_of(state_).context);
}

cl_mem Memory::handle() const noexcept {
    return state_ ? static_cast<const MemoryState&>(*state_).handle.get() : nullptr;
}

void Memory::change_default_queue(Queue queue, Site site) {
    located(site, [&] {
        const MemoryState& memory = memory_of(state_);
        if (queue) {
            require_same_context(*memory.context, memory.image ? "the image" : "the buffer",
                                 *state_of(queue).context, "the queue");
        }
    });
    default_queue_ = std::move(queue);
}

MemInfoValue Memory::mem_info(MemInfo kind) const {
    const MemoryState& memory = memory_of(state_);
    const auto count = [&](int name) -> std::uint64_t {
        return memory.handle ? query<cl_uint>(clGetMemObjectInfo, memory.handle.get(), name) : 0;
    };
    switch (kind) {
    case MemInfo::type:
        return {kind, memory.image ? static_cast<std::uint64_t>(memory.image->kind) : CL_MEM_OBJECT_BUFFER};
    case MemInfo::flags: return {.kind = kind, .flags = memory.flags};
    case MemInfo::size: return {kind, memory.bytes};
    case MemInfo::host_ptr: return {.kind = kind, .pointer = memory.host_pointer};
    case MemInfo::map_count: return {kind, count(CL_MEM_MAP_COUNT)};
    case MemInfo::reference_count: return {kind, count(CL_MEM_REFERENCE_COUNT)};
    case MemInfo::context: return {.kind = kind, .context = context()};
    case MemInfo::associated_memobject:
        return {.kind = kind, .pointer = memory.parent ? memory.parent->handle.get() : nullptr};
    case MemInfo::offset: return {kind, memory.origin};
    }
    refuse(CL_INVALID_VALUE, static_cast<int>(kind), " is no MemInfo");
}

std::ostream& operator<<(std::ostream& out, const MemInfoValue& info) {
    switch (info.kind) {
    case MemInfo::type:
        return out << (info.number == CL_MEM_OBJECT_BUFFER ? "buffer"
                                                           : to_string(static_cast<ImageKind>(info.number)));
    case MemInfo::flags: return out << info.flags;
    case MemInfo::context: return out << info.context;
    case MemInfo::host_ptr:
    case MemInfo::associated_memobject: return out << info.pointer;
    default: return out << info.number;
    }
}

Memory detail::wrap_buffer(Handle<cl_mem> handle, const ElementType& element) {
    Memory memory = to_memory(intern_foreign_buffer(std::move(handle)), {});
    check_view(memory, element, 1, {});
    return memory;
}

void detail::check_view(const Memory& buffer, const ElementType& element, std::size_t alignment, Site site) {
    located(site, [&] {
        const MemoryState& memory = memory_of(buffer);
        if (memory.bytes % element.size != 0) {
            refuse(CL_INVALID_VALUE, "a buffer of ", counted(memory.bytes, "byte"),
                   " is no whole number of elements of ", counted(element.size, "byte"),
                   "; take a sub-buffer that is");
        }
        if (memory.origin % element.size != 0) {
            refuse(CL_INVALID_VALUE, "this sub-buffer starts at byte ", memory.origin,
                   ", in the middle of an element of ", counted(element.size, "byte"));
        }
        if (reinterpret_cast<std::uintptr_t>(memory.host_pointer) % alignment != 0) {
            refuse(CL_INVALID_HOST_PTR, "the host memory that this buffer uses is not aligned to the ",
                   alignment, " bytes that ", element.name(), " needs");
        }
    });
}

bool detail::is_sub_buffer(const Memory& buffer) {
    return static_cast<bool>(memory_of(buffer).parent);
}

std::ostream& detail::print_buffer(std::ostream& out, const Memory& buffer, const ElementType& element) {
    out << "Buffer<" << element.name() << ">(";
    if (!buffer) {
        return out << "empty)";
    }
    const MemoryState& memory = memory_of(buffer);
    return out << cat("len ", memory.bytes / element.size,
                      memory.parent ? cat(", offset ", memory.origin / element.size) : "", ", ", memory.flags,
                      ')');
}

void detail::expect_large_write([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef __linux__
    // Faulting fresh memory in 4 KiB at a time takes many times longer than the transfer that fills it.
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    if (bytes >= 16 * huge_page && std::align(huge_page, huge_page, data, bytes) != nullptr) {
        madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
}

} // namespace oclpp
