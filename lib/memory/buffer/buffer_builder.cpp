#include "base/builder_settings.hpp"
#include "memory/memory_spec.hpp"
#include "memory/transfer/staging_engine.hpp"

#include <oclpp/memory/fill.hpp>

namespace oclpp::detail {
namespace {

Memory make_buffer(const MemorySpec& spec, const ElementType& element, std::size_t alignment) {
    const Ref<ContextState> context = spec.checked_context("a buffer");
    const MemFlags flags = spec.checked_flags("a buffer");
    const std::span<std::byte> host = spec.checked_host(element, alignment);
    const std::size_t bytes =
        allocation_bytes(*context, spec.len.value_or(host.size() / element.size), element.size);

    const std::size_t device_index = spec.queue ? state_of(spec.queue).device_index() : 0;
    const bool host_may_write = !has_any(flags, MemFlags::host_read_only | MemFlags::host_no_access);
    const auto engine =
        spec.copied && host_may_write ? staging_for(*context, device_index, flags, host) : nullptr;
    Handle<cl_mem> handle;
    if (bytes != 0) {
        const auto left_out = static_cast<cl_mem_flags>(engine ? CL_MEM_COPY_HOST_PTR : 0);
        handle = create("clCreateBuffer", clCreateBuffer, context->handle.get(),
                        static_cast<cl_mem_flags>(flags) & ~left_out, bytes, engine ? nullptr : host.data());
    }
    if (engine) {
        engine->transfer({Direction::to_device, device_index, handle.get(), 0, host});
    } else if (!host.empty() && context->devices[device_index].quirks.first_upload_races) {
        place_on_device(*context, device_index, handle.get(), 0);
    }
    Memory buffer = to_memory(make_memory({.handle = std::move(handle),
                                           .context = context,
                                           .bytes = bytes,
                                           .flags = flags,
                                           .host_pointer = spec.used ? host.data() : nullptr}),
                              spec.queue);
    if (!spec.fill.empty()) {
        spec.initialise(make_fill(buffer, spec.fill));
    } else if (context->checker && host.empty()) {
        context->checker->poison(memory_of(buffer), element.size);
    }
    return buffer;
}

} // namespace

Memory UntypedBuilder::build_buffer(const ElementType& element, std::size_t alignment, Site site) const {
    return located(site, [&] { return made_at(make_buffer(settings_of(spec_), element, alignment), site); });
}

} // namespace oclpp::detail
