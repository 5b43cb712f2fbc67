#include "memory/memory_spec.hpp"

#include "base/builder_settings.hpp"

namespace oclpp::detail {

Ref<ContextState> MemorySpec::checked_context(std::string_view noun) const {
    if (!queue && !context) {
        refuse(CL_INVALID_CONTEXT, noun,
               " needs a queue or a context that is no empty handle; give the builder "
               "one with .queue(q) or .context(c)");
    }
    if (queue && context) {
        require_same_context(state_of(context), "the builder's context", *state_of(queue).context(),
                             "its queue");
    }
    return queue ? state_of(queue).context() : Internals::state(context);
}

MemFlags MemorySpec::checked_flags(std::string_view noun) const {
    if ((copied && used) || (host() && !fill.empty())) {
        refuse(CL_INVALID_VALUE, noun, " can have only one of fill_val, copy_host_slice and use_host_slice");
    }
    if (has_any(flags, MemFlags::copy_host_ptr) && !copied) {
        refuse(CL_INVALID_HOST_PTR,
               "the flag copy_host_ptr needs host memory; give it with .copy_host_slice(range)");
    }
    if (has_any(flags, MemFlags::use_host_ptr) && !used) {
        refuse(CL_INVALID_HOST_PTR,
               "the flag use_host_ptr needs host memory; give it with .use_host_slice(range)");
    }
    const MemFlags all = flags | (copied ? MemFlags::copy_host_ptr : MemFlags{}) |
                         (used ? MemFlags::use_host_ptr : MemFlags{});
    check_flags(all);
    return all;
}

std::span<std::byte> MemorySpec::checked_host(const ElementType& element, std::size_t alignment) const {
    const std::optional<HostData>& source = host();
    if (!source) {
        if (!len) {
            refuse(CL_INVALID_BUFFER_SIZE,
                   "a buffer needs a length; give the builder .len(n) or a host range");
        }
        return {};
    }
    const std::span<std::byte> bytes = source->bytes();
    const std::size_t host_len = bytes.size() / element.size;
    if (len.value_or(0) > host_len) {
        refuse(CL_INVALID_HOST_PTR, "a buffer of ", counted(len.value_or(0), "element"),
               " cannot be made from a host range of ", host_len);
    }
    if (used && reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment != 0) {
        refuse(CL_INVALID_HOST_PTR, "use_host_slice needs memory aligned to ", alignment, " bytes for ",
               element.name(), "; align it, or use copy_host_slice");
    }
    return bytes.first(len.value_or(host_len) * element.size);
}

void MemorySpec::initialise(Operation* command) const {
    const OperationPtr owned(command);
    if (!queue) {
        owned->queue = Queue::builder().context(context).build({});
    }
    submit(*owned, {});
    if (!queue) {
        owned->queue.finish(WaitMode::driver, {});
    }
}

void UntypedBuilder::context(const Context& context) {
    edit(spec_).context = context;
}

void UntypedBuilder::queue(const Queue& queue) {
    edit(spec_).queue = queue;
}

void UntypedBuilder::flags(MemFlags flags) {
    edit(spec_).flags = flags;
}

void UntypedBuilder::len(std::size_t elements) {
    edit(spec_).len = elements;
}

void UntypedBuilder::fill_val(std::span<const std::byte> element) {
    edit(spec_).fill.assign(element.begin(), element.end());
}

void UntypedBuilder::copy_host_slice(HostData host) {
    edit(spec_).copied = std::move(host);
}

void UntypedBuilder::use_host_slice(HostData host) {
    edit(spec_).used = std::move(host);
}

void UntypedBuilder::dims(const Dims& dims) {
    edit(spec_).dims = dims;
}

void UntypedBuilder::layers(std::size_t count) {
    edit(spec_).layers = count;
}

void UntypedBuilder::format(const ImageFormat& format) {
    edit(spec_).format = format;
}

void UntypedBuilder::storage(const Memory& buffer) {
    edit(spec_).storage = buffer;
}

void UntypedBuilder::row_pitch(std::size_t pixels) {
    edit(spec_).row_pitch = pixels;
}

void UntypedBuilder::slice_pitch(std::size_t pixels) {
    edit(spec_).slice_pitch = pixels;
}

void UntypedBuilder::grain(SvmGrain grain) {
    edit(spec_).grain = grain;
}

} // namespace oclpp::detail
