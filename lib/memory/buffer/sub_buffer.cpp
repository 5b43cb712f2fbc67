#include "memory/range.hpp"

#include <oclpp/memory/sub_buffer.hpp>

#include <algorithm>
#include <numeric>

namespace oclpp::detail {
namespace {

void check_alignment(const MemoryState& parent, std::size_t element_size, std::size_t offset) {
    const DeviceFacts& device =
        *std::ranges::max_element(parent.context->devices, {}, &DeviceFacts::align_bytes);
    const std::size_t step = std::lcm(device.align_bytes, element_size) / element_size;
    if (offset % step != 0) {
        const std::size_t below = offset - (offset % step);
        const bool above_fits = below + step < parent.bytes / element_size;
        refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "sub-buffer offset ", offset, " (", offset * element_size,
               " bytes) is not a multiple of ", device.align_bytes, " bytes, which device '", device.name,
               "' requires; the nearest valid ",
               above_fits ? cat("offsets are ", below, " and ", below + step) : cat("offset is ", below));
    }
}

} // namespace

Memory build_sub_buffer(const Memory& parent, std::size_t element_size, MemFlags flags, std::size_t offset,
                        std::optional<std::size_t> len, Site site) {
    return located(site, [&] {
        MemoryState& from = memory_of(parent);
        check_flags(flags);
        if (has_any(flags, host_pointer_flags)) {
            refuse(CL_INVALID_VALUE, "a sub-buffer cannot be given ", flags & host_pointer_flags,
                   ": it lives where its parent does");
        }
        const MemFlags access = inherited_access(flags, from.flags, "a sub-buffer");
        const ByteRange range = resolve_range(from, element_size, offset, len, "sub-buffer");

        const Ref<MemoryState> root = from.parent ? from.parent : Ref<MemoryState>(&from);
        if (root->external && root->external->driver.forbids_sub_buffers && !root->transit) {
            throw Unsupported(
                cat("this driver can't make a sub-buffer of ", root->external->name,
                    " while that is shared without a copy; wrap it with InteropPath::automatic"));
        }
        const cl_buffer_region region{from.origin + range.begin, range.length};
        SubBufferStore::Kept kept;
        Handle<cl_mem> handle;
        if (range.length != 0) {
            check_alignment(from, element_size, offset);
            const auto bits = static_cast<cl_mem_flags>(access);
            kept = root->sub_buffers ? root->sub_buffers->get(bits, region) : nullptr;
            handle = kept ? *kept : create_sub_buffer(root->handle.get(), bits, region);
        }
        auto* host = static_cast<std::byte*>(from.host_pointer);
        return to_memory(make_memory({.handle = std::move(handle),
                                      .context = from.context,
                                      .bytes = range.length,
                                      .flags = access | (from.flags & host_pointer_flags),
                                      .parent = root,
                                      .origin = region.origin,
                                      .host_pointer = host != nullptr ? host + range.begin : nullptr,
                                      .kept = kept}),
                         parent.default_queue());
    });
}

} // namespace oclpp::detail
