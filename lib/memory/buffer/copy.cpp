#include "memory/range.hpp"
#include "runtime/schedule/issue.hpp"

#include <oclpp/memory/copy.hpp>

namespace oclpp::detail {
namespace {

struct LinearCopyOp final : Cloneable<LinearCopyOp, CopyOp> {
    void prepare(QueueState& target) override {
        plan.name = "copy";
        const MemoryState& source = checked_memory(memory, target, "the source buffer");
        const MemoryState& destination = checked_memory(dst, target, "the destination buffer");
        from = resolve_range(source, element_size, offset, len, "copy: the source range");
        to = resolve_range(destination, element_size, dst_offset, from.length / element_size,
                           "copy: the destination range");
        plan.bytes = from.length;
        if (from.length == 0) {
            return;
        }
        const Use read = source.use(from.begin, from.length, Touch::read);
        const Use written = destination.use(to.begin, to.length, Touch::write);
        if (overlap(read, written)) {
            refuse(CL_MEM_COPY_OVERLAP, "copy of ", counted(from.length / element_size, "element"),
                   " from element ", read.begin / element_size, " to element ", written.begin / element_size,
                   " of the same memory overlaps itself; copy through a second buffer");
        }
        plan.uses = {read, written};
    }

    void issue(Issue& issue) override {
        if (from.length == 0) {
            return;
        }
        const MemoryState& source = memory_of(memory);
        const MemoryState& destination = memory_of(dst);
        if (source.svm) {
            issue.call(clEnqueueSVMMemcpy, cl_bool{CL_FALSE}, destination.svm_at(to.begin),
                       source.svm_at(from.begin), from.length);
        } else {
            issue.call(clEnqueueCopyBuffer, source.handle.get(), destination.handle.get(), from.begin,
                       to.begin, from.length);
        }
    }

    ByteRange from;
    ByteRange to;
};

} // namespace

CopyOp* make_copy(const Memory& src, const Memory& dst, std::size_t element_size) {
    auto* operation = make_range_op<LinearCopyOp>(src, element_size);
    operation->dst = attach_second_memory(*operation, dst);
    return operation;
}

} // namespace oclpp::detail
