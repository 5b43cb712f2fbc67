#include "memory/transfer/host_transfer.hpp"
#include "memory/transfer/staging_engine.hpp"
#include "runtime/schedule/issue.hpp"

namespace oclpp::detail {
namespace {

struct LinearTransferOp final : Cloneable<LinearTransferOp, TransferOp> {
    void prepare(QueueState& target) override {
        plan.name = reads() ? "read" : "write";
        const MemoryState& buffer = checked_memory(memory, target);
        host_bytes = prepare_host(*this, buffer, plan);
        const std::size_t host_len = host_bytes.size() / element_size;
        if (len && *len > host_len) {
            refuse(CL_INVALID_VALUE, plan.name, " of ", counted(*len, "element"),
                   " passes the end of a host range of ", counted(host_len, "element"));
        }
        range = resolve_range(buffer, element_size, offset, len.value_or(host_len), plan.name);
        host_bytes = host_bytes.first(range.length);
        plan.bytes = range.length;
        if (range.length != 0) {
            plan.uses.push_back(buffer.use(range.begin, range.length, reads() ? Touch::read : Touch::write));
            engine = buffer.svm
                         ? nullptr
                         : staging_for(*target.context(), target.device_index(), buffer.flags, host_bytes);
            plan.on_host = plan.on_host || engine != nullptr;
        }
    }

    void issue(Issue& issue) override {
        const MemoryState& buffer = memory_of(memory);
        if (range.length == 0) {
            return;
        }
        if (buffer.svm) {
            std::byte* const shared = buffer.svm_at(range.begin);
            issue.call(clEnqueueSVMMemcpy, issue.blocking(), reads() ? host_bytes.data() : shared,
                       reads() ? shared : host_bytes.data(), range.length);
        } else {
            transfer_bytes(issue, direction, buffer.handle.get(), range.begin, host_bytes);
        }
    }

    void run_on_host(QueueState& target) override {
        if (!engine) {
            transfer_through_copy(*this, target, direction, host_bytes, {0, range.length});
            return;
        }
        engine->transfer(
            {direction, target.device_index(), memory_of(memory).handle.get(), range.begin, host_bytes});
    }

    std::span<std::byte> host_bytes;
    ByteRange range;
    std::shared_ptr<StagingEngine> engine;
};

} // namespace

void check_read(const Memory& buffer, std::size_t element_size, std::size_t offset, std::size_t count,
                Site site) {
    located(site, [&] { resolve_range(memory_of(buffer), element_size, offset, count, "read"); });
}

TransferOp* make_transfer(const Memory& buffer, std::size_t element_size, Direction direction,
                          HostData host) {
    return with_host(make_range_op<LinearTransferOp>(buffer, element_size), direction, std::move(host));
}

} // namespace oclpp::detail
