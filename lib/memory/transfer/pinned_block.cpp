#include "memory/transfer/pinned_block.hpp"

#include "base/immortal.hpp"

#include <map>

namespace oclpp::detail {
namespace {

struct PinnedRanges {
    std::mutex mutex;
    /// From the first byte to just past the last.
    std::multimap<const std::byte*, const std::byte*> ranges;
};

} // namespace

PinnedRange::PinnedRange(std::span<const std::byte> bytes) : bytes_(bytes) {
    auto& all = immortal<PinnedRanges>();
    const std::scoped_lock lock(all.mutex);
    all.ranges.emplace(bytes.data(), bytes.data() + bytes.size());
}

PinnedRange::~PinnedRange() {
    auto& all = immortal<PinnedRanges>();
    const std::scoped_lock lock(all.mutex);
    auto found = all.ranges.lower_bound(bytes_.data());
    while (found->second != bytes_.data() + bytes_.size()) {
        ++found;
    }
    all.ranges.erase(found);
}

bool PinnedRange::covers(std::span<const std::byte> bytes) {
    auto& all = immortal<PinnedRanges>();
    const std::scoped_lock lock(all.mutex);
    const auto after = all.ranges.upper_bound(bytes.data());
    return after != all.ranges.begin() &&
           std::less_equal()(bytes.data() + bytes.size(), std::prev(after)->second);
}

PinnedBlock::PinnedBlock(cl_context context, Handle<cl_command_queue> queue, std::size_t bytes)
    : queue_(std::move(queue)), buffer_(create("pinning host memory", clCreateBuffer, context,
                                               cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr)) {
    cl_int status = CL_SUCCESS;
    data_ = static_cast<std::byte*>(clEnqueueMapBuffer(queue_.get(), buffer_.get(), CL_TRUE,
                                                       CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0, nullptr,
                                                       nullptr, &status));
    check(status, "pinning host memory");
}

PinnedBlock::~PinnedBlock() {
    clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), data_, 0, nullptr, nullptr);
    clFinish(queue_.get());
}

} // namespace oclpp::detail
