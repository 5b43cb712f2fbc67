#include "memory/range.hpp"
#include "runtime/issue.hpp"

#include <oclpp/memory/fill.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::size_t largest_driver_pattern = 128;
constexpr std::size_t seed_bytes = 65536;

/// The size of a pattern that drivers accept and that repeats to `element`, or 0 if there is none.
std::size_t driver_pattern_size(std::span<const std::byte> element) {
    for (std::size_t size = largest_driver_pattern; size != 0; size /= 2) {
        if (element.size() % size == 0 &&
            std::ranges::equal(element.subspan(size), element.first(element.size() - size))) {
            return size;
        }
    }
    return 0;
}

struct FillOp final : Cloneable<FillOp, RangeOp> {
    void prepare(QueueState& target) override {
        plan.name = "fill";
        const MemoryState& buffer = memory_on(memory, target);
        range = resolve_range(buffer, element_size, offset, len, plan.name);
        plan.bytes = range.length;
        if (range.length != 0) {
            plan.uses = {buffer.use(range.begin, range.length, false, true)};
        }
    }

    void issue(Issue& issue) override {
        if (range.length == 0) {
            return;
        }
        cl_mem buffer = memory_of(memory).handle.get();
        if (const std::size_t size = driver_pattern_size(element); size != 0) {
            issue.call("clEnqueueFillBuffer", clEnqueueFillBuffer, buffer, element.data(), size, range.begin,
                       range.length);
        } else {
            fill_by_doubling(issue, buffer);
        }
    }

    /// Copies alone, so that it works where the host may not write.
    void fill_by_doubling(Issue& issue, cl_mem buffer) const {
        std::vector<std::byte> seed;
        while (seed.size() < std::min(range.length, seed_bytes)) {
            seed.insert(seed.end(), element.begin(), element.end());
        }
        const auto source =
            create("clCreateBuffer", clCreateBuffer, issue.queue().context->handle.get(),
                   cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR}, seed.size(), seed.data());
        issue.call("clEnqueueCopyBuffer", clEnqueueCopyBuffer, source.get(), buffer, 0U, range.begin,
                   seed.size());
        for (std::size_t done = seed.size(); done < range.length; done *= 2) {
            issue.call("clEnqueueCopyBuffer", clEnqueueCopyBuffer, buffer, buffer, range.begin,
                       range.begin + done, std::min(done, range.length - done));
        }
    }

    std::vector<std::byte> element;
    ByteRange range;
};

} // namespace

RangeOp* make_fill(const Memory& buffer, std::span<const std::byte> element) {
    std::vector<std::byte> copy(element.begin(), element.end());
    auto* operation = make_range_op<FillOp>(buffer, element.size());
    operation->element = std::move(copy);
    return operation;
}

} // namespace oclpp::detail
