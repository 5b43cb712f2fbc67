#include "base/repeated.hpp"
#include "memory/range.hpp"
#include "runtime/schedule/issue.hpp"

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
        const MemoryState& buffer = checked_memory(memory, target);
        range = resolve_range(buffer, element_size, offset, len, plan.name);
        plan.bytes = range.length;
        if (range.length == 0) {
            return;
        }
        plan.uses = {buffer.use(range.begin, range.length, Touch::write)};
        const Quirks& table = target.device().quirks;
        const bool by_copies = buffer.origin + range.begin + range.length > table.reach_of_fills ||
                               (buffer.svm && table.svm_fill_leaks_context);
        pattern_size = by_copies ? 0 : driver_pattern_size(element);
        if (pattern_size == 0) {
            seed =
                repeated(element, (std::min(range.length, seed_bytes) + element.size() - 1) / element.size());
        }
        if (buffer.svm && !seed.empty()) {
            plan.host = Plan::Host::owned;
        }
    }

    void issue(Issue& issue) override {
        if (range.length == 0) {
            return;
        }
        const MemoryState& buffer = memory_of(memory);
        if (!seed.empty()) {
            fill_by_doubling(issue, buffer);
        } else if (buffer.svm) {
            issue.call(clEnqueueSVMMemFill, buffer.svm_at(range.begin), element.data(), pattern_size,
                       range.length);
        } else {
            issue.call(clEnqueueFillBuffer, buffer.handle.get(), element.data(), pattern_size, range.begin,
                       range.length);
        }
    }

    /// It uses only copies, so that it works where the host may not write.
    void fill_by_doubling(Issue& issue, const MemoryState& buffer) {
        const auto source =
            buffer.svm ? Handle<cl_mem>() : scratch_buffer(*buffer.context, seed.size(), seed.data());
        for (std::size_t done = 0; done < range.length;) {
            const bool first = done == 0;
            const std::size_t bytes = first ? seed.size() : std::min(done, range.length - done);
            if (buffer.svm) {
                issue.call(clEnqueueSVMMemcpy, cl_bool{CL_FALSE}, buffer.svm_at(range.begin + done),
                           first ? seed.data() : buffer.svm_at(range.begin), bytes);
            } else {
                issue.call(clEnqueueCopyBuffer, first ? source.get() : buffer.handle.get(),
                           buffer.handle.get(), first ? 0 : range.begin, range.begin + done, bytes);
            }
            done += bytes;
        }
    }

    std::vector<std::byte> element;
    ByteRange range;
    std::size_t pattern_size = 0;
    /// The first elements, where the driver's own fill won't do.
    std::vector<std::byte> seed;
};

} // namespace

RangeOp* make_fill(const Memory& buffer, std::span<const std::byte> element) {
    std::vector<std::byte> copy(element.begin(), element.end());
    auto* operation = make_range_op<FillOp>(buffer, element.size());
    operation->element = std::move(copy);
    return operation;
}

} // namespace oclpp::detail
