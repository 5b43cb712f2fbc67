#pragma once

#include "runtime/schedule/node.hpp"

namespace oclpp::detail {

/// Puts off releasing a driver's kernel until its launches are over, for drivers that crash otherwise.
class LateRelease {
public:
    /// Notes a queue that the kernel is launched on.
    void note(const std::shared_ptr<Lane>& lane);
    /// Releases `kernel` on one of the library's threads, once those queues are past their present commands.
    void release(Handle<cl_kernel> kernel) const;

private:
    std::vector<std::shared_ptr<Lane>> lanes_;
    /// For queues that nobody else holds any longer.
    std::vector<Handle<cl_event>> markers_;
};

/// Keeps a reference to a driver's queue until its present commands are over.
void release_after_its_commands(const Lane& lane);

} // namespace oclpp::detail
