#include "memory/host_transfer.hpp"
#include "memory/staging_engine.hpp"
#include "runtime/issue.hpp"

namespace oclpp::detail {
namespace {

struct LinearTransferOp final : Cloneable<LinearTransferOp, HostTransferOp> {
    void prepare(QueueState& target) override {
        plan.name = reads() ? "read" : "write";
        const MemoryState& buffer = prepare_host(target);
        const std::size_t host_len = host_bytes.size() / element_size;
        if (len && *len > host_len) {
            refuse(CL_INVALID_VALUE, plan.name, " of ", counted(*len, "element"),
                   " passes the end of a host range of ", counted(host_len, "element"));
        }
        range = resolve_range(buffer, element_size, offset, len.value_or(host_len), plan.name);
        host_bytes = host_bytes.first(range.length);
        plan.bytes = range.length;
        if (range.length != 0) {
            plan.uses = {buffer.use(range.begin, range.length, reads(), !reads())};
            engine = staging_for(*target.context, target.device_index, buffer.flags, host_bytes);
            plan.on_host = engine != nullptr;
        }
    }

    void issue(Issue& issue) override {
        cl_mem buffer = memory_of(memory).handle.get();
        if (range.length != 0 && reads()) {
            issue.call("clEnqueueReadBuffer", clEnqueueReadBuffer, buffer, issue.blocking(), range.begin,
                       range.length, host_bytes.data());
        } else if (range.length != 0) {
            issue.call("clEnqueueWriteBuffer", clEnqueueWriteBuffer, buffer, issue.blocking(), range.begin,
                       range.length, host_bytes.data());
        }
    }

    void run_on_host(QueueState& target) override {
        engine->transfer(
            {direction, target.device_index, memory_of(memory).handle.get(), range.begin, host_bytes});
    }

    ByteRange range;
    std::shared_ptr<StagingEngine> engine;
};

} // namespace

TransferOp* make_transfer(const Memory& buffer, std::size_t element_size, Direction direction,
                          HostData host) {
    return make_host_transfer<LinearTransferOp>(buffer, element_size, direction, std::move(host));
}

void read_all(const Memory& buffer, std::size_t element_size, void* to, const Queue& queue, Site site) {
    const std::span host(static_cast<std::byte*>(to), buffer.size_bytes());
    const OperationPtr read(
        make_transfer(buffer, element_size, Direction::to_host, HostData::of<std::byte>(host)));
    if (queue) {
        read->queue = queue;
    }
    submit(*read, site);
}

} // namespace oclpp::detail
