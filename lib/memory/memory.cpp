#include "base/registry.hpp"
#include "driver/query.hpp"
#include "memory/memory_state.hpp"
#include "runtime/schedule/driver_event.hpp"

#include <ostream>

namespace oclpp {
using namespace detail;

MemoryState::MemoryState(Parts parts)
    : context(std::move(parts.context)), parent(std::move(parts.parent)), kept(std::move(parts.kept)),
      handle(std::move(parts.handle)), flags(with_device_access(parts.flags)), origin(parts.origin),
      host_pointer(parts.host_pointer), tracker(parent ? parent->tracker : std::move(parts.tracker)),
      image(parts.image), svm(parts.svm),
      span(image && parent ? image->row_bytes * image->extent.padded(1)[1] : parts.bytes) {
    bytes = parts.bytes;
    if (!tracker) {
        tracker = make_ref<Tracker>();
    }
    if (context->devices.size() > 1 && (!svm || svm->grain == SvmGrain::coarse)) {
        tracker->crosses_devices = true;
    }
    if (handle && !parent && !image && context->quirks().sub_buffers_are_fragile) {
        sub_buffers.emplace(handle.get(), *tracker, *context);
    }
    if (image && parent && context->quirks().frees_buffer_images_in_use) {
        on_release = [](MemoryState& gone) {
            retire_after(Completion::of(*gone.tracker), std::make_shared<Handle<cl_mem>>(gone.handle));
        };
        tracker->records_everything = true;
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
                                 *state_of(queue).context(), "the queue");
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

} // namespace oclpp
