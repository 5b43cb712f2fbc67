#pragma once

// The checks that buffer commands share.

#include "memory/memory_state.hpp"

#include <oclpp/memory/range_command.hpp>

namespace oclpp::detail {

struct ByteRange {
    std::size_t begin = 0;
    std::size_t length = 0;
};

/// `len` elements from `offset`, or all to the end. Throws Error, naming `what`, if they aren't all there.
ByteRange resolve_range(const MemoryState& memory, std::size_t element_size, std::size_t offset,
                        std::optional<std::size_t> len, std::string_view what);

/// The memory of a command that is to run on `queue`. Throws Error if it is empty or of another context.
MemoryState& checked_memory(const Ref<MemoryHead>& head, const QueueState& queue,
                            std::string_view what = "the buffer");

/// Throws Error if the flags deny the host this access.
void check_host_access(const MemoryState& memory, bool reads, bool writes);

/// The state of a command's second memory object, whose default queue it takes if the first has none.
Ref<MemoryHead> attach_second_memory(Operation& operation, const Memory& memory) noexcept;

/// A buffer for the use of one command. With `contents`, it is a copy of those.
Handle<cl_mem> scratch_buffer(const ContextState& context, std::size_t bytes, void* contents = nullptr);

template <class Op>
Op* make_range_op(const Memory& buffer, std::size_t element_size) {
    auto* operation = new Op;
    operation->queue = buffer.default_queue();
    operation->memory = Internals::state(buffer);
    operation->element_size = element_size;
    return operation;
}

} // namespace oclpp::detail
