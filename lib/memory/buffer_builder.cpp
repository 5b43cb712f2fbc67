#include "memory/memory_state.hpp"
#include "memory/staging_engine.hpp"

#include <oclpp/memory/buffer_builder.hpp>
#include <oclpp/memory/fill.hpp>

namespace oclpp::detail {

struct BufferSpec {
    Context context;
    Queue queue;
    MemFlags flags{};
    std::optional<std::size_t> len;
    std::vector<std::byte> fill;
    std::optional<HostData> copied;
    std::optional<HostData> used;
};

namespace {

Ref<ContextState> context_of(const BufferSpec& spec) {
    if (!spec.queue && !spec.context) {
        refuse(CL_INVALID_CONTEXT,
               "a buffer needs a queue or a context that is no empty handle; give the builder "
               "one with .queue(q) or .context(c)");
    }
    if (spec.queue && spec.context) {
        require_same_context(state_of(spec.context), "the builder's context", *state_of(spec.queue).context,
                             "its queue");
    }
    return spec.queue ? state_of(spec.queue).context : Internals::state(spec.context);
}

MemFlags flags_of(const BufferSpec& spec) {
    if (static_cast<int>(!spec.fill.empty()) + static_cast<int>(spec.copied.has_value()) +
            static_cast<int>(spec.used.has_value()) >
        1) {
        refuse(CL_INVALID_VALUE,
               "a buffer can have only one of fill_val, copy_host_slice and use_host_slice");
    }
    if (has_any(spec.flags, MemFlags::copy_host_ptr) && !spec.copied) {
        refuse(CL_INVALID_HOST_PTR,
               "the flag copy_host_ptr needs host memory; give it with .copy_host_slice(range)");
    }
    if (has_any(spec.flags, MemFlags::use_host_ptr) && !spec.used) {
        refuse(CL_INVALID_HOST_PTR,
               "the flag use_host_ptr needs host memory; give it with .use_host_slice(range)");
    }
    const MemFlags flags = spec.flags | (spec.copied ? MemFlags::copy_host_ptr : MemFlags{}) |
                           (spec.used ? MemFlags::use_host_ptr : MemFlags{});
    check_flags(flags);
    return flags;
}

/// The host memory that the buffer starts from, cut to the buffer's length.
std::span<std::byte> host_bytes_of(const BufferSpec& spec, const HostData& host, const ElementType& element,
                                   std::size_t alignment) {
    const std::span<std::byte> bytes = host.bytes();
    const std::size_t host_len = bytes.size() / element.size;
    if (spec.len.value_or(0) > host_len) {
        refuse(CL_INVALID_HOST_PTR, "a buffer of ", counted(spec.len.value_or(0), "element"),
               " cannot be made from a host range of ", host_len);
    }
    if (spec.used && reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment != 0) {
        refuse(CL_INVALID_HOST_PTR, "use_host_slice needs memory aligned to ", alignment, " bytes for ",
               element.name(), "; align it, or use copy_host_slice");
    }
    return bytes.first(spec.len.value_or(host_len) * element.size);
}

void fill_new(const Memory& buffer, const BufferSpec& spec) {
    const OperationPtr fill(make_fill(buffer, spec.fill));
    if (!fill->queue) {
        fill->queue = Queue::builder().context(spec.context).build({});
    }
    submit(*fill, {});
    if (!spec.queue) {
        fill->queue.finish(WaitMode::driver, {});
    }
}

Memory build_buffer(const BufferSpec& spec, const ElementType& element, std::size_t alignment) {
    const Ref<ContextState> context = context_of(spec);
    const MemFlags flags = flags_of(spec);
    const std::optional<HostData>& source = spec.used ? spec.used : spec.copied;
    if (!spec.len && !source) {
        refuse(CL_INVALID_BUFFER_SIZE, "a buffer needs a length; give the builder .len(n) or a host range");
    }
    const std::span<std::byte> host =
        source ? host_bytes_of(spec, *source, element, alignment) : std::span<std::byte>();
    const std::size_t bytes =
        allocation_bytes(*context, spec.len.value_or(host.size() / element.size), element.size);

    const std::size_t device_index = spec.queue ? state_of(spec.queue).device_index : 0;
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
    }
    Memory buffer = to_memory(make_memory({.handle = std::move(handle),
                                           .context = context,
                                           .bytes = bytes,
                                           .flags = flags,
                                           .host_pointer = spec.used ? host.data() : nullptr}),
                              spec.queue);
    if (!spec.fill.empty()) {
        fill_new(buffer, spec);
    }
    return buffer;
}

} // namespace

void UntypedBufferBuilder::context(const Context& context) {
    edit(spec_).context = context;
}

void UntypedBufferBuilder::queue(const Queue& queue) {
    edit(spec_).queue = queue;
}

void UntypedBufferBuilder::flags(MemFlags flags) {
    edit(spec_).flags = flags;
}

void UntypedBufferBuilder::len(std::size_t elements) {
    edit(spec_).len = elements;
}

void UntypedBufferBuilder::fill_val(std::span<const std::byte> element) {
    edit(spec_).fill.assign(element.begin(), element.end());
}

void UntypedBufferBuilder::copy_host_slice(HostData host) {
    edit(spec_).copied = std::move(host);
}

void UntypedBufferBuilder::use_host_slice(HostData host) {
    edit(spec_).used = std::move(host);
}

Memory UntypedBufferBuilder::build(const ElementType& element, std::size_t alignment, Site site) const {
    return located(site, [&] { return build_buffer(settings_of(spec_), element, alignment); });
}

} // namespace oclpp::detail
