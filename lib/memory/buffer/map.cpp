#include "memory/map_state.hpp"
#include "memory/range.hpp"
#include "runtime/schedule/issue.hpp"

#include <oclpp/memory/map.hpp>

namespace oclpp::detail {
namespace {

struct BufferMapOp final : Cloneable<BufferMapOp, MapOp> {
    void prepare(QueueState& target) override {
        plan.name = "map";
        MemoryState& buffer = checked_memory(memory, target);
        range = resolve_range(buffer, element_size, offset, len, plan.name);
        plan.bytes = range.length;
        prepare_map(*this, *this, buffer, buffer.use(range.begin, range.length, Touch::both)).extent = {
            range.length, 1, 1};
    }

    void issue(Issue& issue) override {
        if (range.length == 0) {
            return;
        }
        const MemoryState& buffer = memory_of(memory);
        MapState& state = map_of(*this);
        if (buffer.svm) {
            issue.call(clEnqueueSVMMap, issue.blocking(), flags, buffer.svm_at(range.begin), range.length);
            state.data = buffer.svm_at(range.begin);
            return;
        }
        state.data = map_bytes(issue, buffer.handle.get(), flags, range.begin, range.length);
        if (has_any(buffer.flags, MemFlags::alloc_host_ptr)) {
            state.pinned.emplace(std::span(static_cast<const std::byte*>(state.data), range.length));
        }
    }

    ByteRange range;
};

} // namespace

MapOp* make_map(const Memory& buffer, std::size_t element_size) {
    return make_range_op<BufferMapOp>(buffer, element_size);
}

void refuse_map_index(std::size_t index, std::size_t len) {
    refuse(CL_INVALID_VALUE, "index ", index, " is past the end of a MemMap of ", counted(len, "element"),
           len == 0 ? "; it may have been unmapped or moved from" : "");
}

} // namespace oclpp::detail
