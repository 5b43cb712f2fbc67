#include "memory/range.hpp"

namespace oclpp::detail {

void RangeOp::check_handles() const {
    memory_of(memory);
}

ByteRange resolve_range(const MemoryState& memory, std::size_t element_size, std::size_t offset,
                        std::optional<std::size_t> len, std::string_view what) {
    const std::size_t total = memory.bytes / element_size;
    if (offset > total || len.value_or(0) > total - offset) {
        const bool wraps = offset + len.value_or(0) < offset;
        refuse(CL_INVALID_VALUE, what, len ? cat(" of ", counted(*len, "element")) : "", " at offset ",
               offset, wraps ? " overflows, and so" : "", " passes the end of a buffer of ",
               counted(total, "element"));
    }
    return {offset * element_size, len.value_or(total - offset) * element_size};
}

MemoryState& checked_memory(const Ref<MemoryHead>& head, const QueueState& queue, std::string_view what) {
    MemoryState& memory = memory_of(head);
    require_same_context(*memory.context, what, *queue.context(), "the queue");
    return memory;
}

void check_host_access(const MemoryState& memory, bool reads, bool writes) {
    const bool read_denied =
        reads && has_any(memory.flags, MemFlags::host_write_only | MemFlags::host_no_access);
    const bool write_denied =
        writes && has_any(memory.flags, MemFlags::host_read_only | MemFlags::host_no_access);
    if (read_denied || write_denied) {
        refuse(CL_INVALID_OPERATION, "the host may not ", read_denied ? "read" : "write",
               memory.image ? " an image" : " a buffer", " that is ", memory.flags & host_access_flags,
               "; build it without that flag, or copy through another buffer");
    }
}

Ref<MemoryHead> attach_second_memory(Operation& operation, const Memory& memory) noexcept {
    if (!operation.queue) {
        operation.queue = memory.default_queue();
    }
    return Internals::state(memory);
}

Handle<cl_mem> scratch_buffer(const ContextState& context, std::size_t bytes, void* contents) {
    const cl_mem_flags flags =
        contents != nullptr ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    return create("clCreateBuffer", clCreateBuffer, context.handle.get(), flags, bytes, contents);
}

} // namespace oclpp::detail
