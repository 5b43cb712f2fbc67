#include "memory/range.hpp"
#include "runtime/device_query.hpp"
#include "runtime/schedule/issue.hpp"

#include <oclpp/memory/migrate.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

struct MigrationOp final : Cloneable<MigrationOp, MigrateOp> {
    void check_handles() const override { memory_of(objects.front()); }

    void prepare(QueueState& target) override {
        plan.name = "migrate";
        for (auto at = objects.begin(); at != objects.end(); ++at) {
            const MemoryState& memory = checked_memory(*at, target, "the memory");
            if (memory.bytes == 0 || std::find(objects.begin(), at, *at) != at) {
                continue;
            }
            plan.bytes += memory.bytes;
            const bool discards = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0;
            plan.uses.push_back(memory.use_all(discards ? Touch::write : Touch::both));
            if (!memory.svm) {
                handles.push_back(memory.handle.get());
            } else if (clEnqueueSVMMigrateMem.exists() && target.device().device.version_at_least(2, 1)) {
                addresses.push_back(memory.svm_at(0));
                sizes.push_back(memory.bytes);
            } else {
                refuse_feature(target.device().device,
                               "migration of shared virtual memory, which needs OpenCL 2.1");
            }
        }
    }

    void issue(Issue& issue) override {
        if (!handles.empty()) {
            issue.call(clEnqueueMigrateMemObjects, static_cast<cl_uint>(handles.size()), handles.data(),
                       flags);
        }
        if (!addresses.empty()) {
            issue.call(clEnqueueSVMMigrateMem, static_cast<cl_uint>(addresses.size()), addresses.data(),
                       sizes.data(), flags);
        }
    }

    std::vector<cl_mem> handles;
    std::vector<const void*> addresses;
    std::vector<std::size_t> sizes;
};

} // namespace

MigrateOp* make_migrate(const Memory& memory) {
    Owned<MigrationOp> operation(new MigrationOp);
    operation->queue = memory.default_queue();
    operation->objects.push_back(Internals::state(memory));
    return operation.release();
}

} // namespace oclpp::detail
