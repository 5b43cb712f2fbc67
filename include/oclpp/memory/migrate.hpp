#pragma once

#include <oclpp/memory/memory.hpp>
#include <oclpp/runtime/command.hpp>

namespace oclpp {
namespace detail {

struct MigrateOp : Operation {
    std::vector<Ref<MemoryHead>> objects;
    cl_mem_migration_flags flags = 0;
};

OCLPP_API MigrateOp* make_migrate(const Memory& memory);

} // namespace detail

/// Moves memory to the queue's device ahead of its use there, which drivers otherwise do when a command needs
/// it. It does not block, and is ordered like a write. For an SvmBuffer it throws Unsupported before
/// OpenCL 2.1.
class [[nodiscard]] MigrateCmd : public Command<MigrateCmd, detail::MigrateOp> {
public:
    /// Moves this too.
    MigrateCmd& with(const Memory& other) & {
        op().objects.push_back(detail::Internals::state(other));
        return *this;
    }
    MigrateCmd with(const Memory& other) && { return std::move(with(other)); }

    /// To the host, in place of the queue's device.
    MigrateCmd& to_host() & {
        op().flags |= CL_MIGRATE_MEM_OBJECT_HOST;
        return *this;
    }
    MigrateCmd to_host() && { return std::move(to_host()); }

    /// Moves no data: the contents are undefined afterwards.
    MigrateCmd& discard_contents() & {
        op().flags |= CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
        return *this;
    }
    MigrateCmd discard_contents() && { return std::move(discard_contents()); }

private:
    friend detail::Internals;
    explicit MigrateCmd(detail::MigrateOp* operation) : Command(operation) {}
};

} // namespace oclpp
