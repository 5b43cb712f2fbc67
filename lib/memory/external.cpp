#include "memory/external.hpp"

#include "memory/image/image_format.hpp"
#include "memory/memory_state.hpp"

#include <oclpp/memory/memory_builder.hpp>

#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

/// Nobody can release it any more.
void report_if_acquired(MemoryState& memory) {
    if (!memory.tracker->ownership->acquired) {
        return;
    }
    const External& object = *memory.external;
    if (object.shared) {
        Completion::of(*memory.tracker).wait();
        cl_command_queue queue = memory.context->private_queue();
        cl_mem raw = memory.handle.get();
        object.enqueue_release(queue, 1, &raw, 0, nullptr, nullptr);
        clFinish(queue);
    }
    refuse(CL_INVALID_OPERATION, object.name,
           " was dropped while acquired, so what was written to it may be lost; release it first");
}

Memory attach(const Memory& memory, const ExternalRequest& request, const Ref<External>& object) {
    MemoryState& state = memory_of(memory);
    state.external = object;
    state.tracker->records_everything = true;
    Ownership& ownership = *(state.tracker->ownership = std::make_unique<Ownership>());
    ownership.object = object->name;
    ownership.acquire_name = object->api == GraphicsApi::gl ? "gl_acquire" : "d3d11_acquire";
    ownership.read_only = has_any(request.flags, MemFlags::read_only);
    state.on_release = report_if_acquired;
    return to_memory(Ref<MemoryState>(&state), request.where.queue);
}

cl_mem_flags driver_flags(const ExternalRequest& request) {
    return static_cast<cl_mem_flags>(with_device_access(request.flags));
}

/// The object through the extension, if it is to be and `wrap` succeeds.
template <class Wrap>
std::optional<Memory> try_sharing(const ExternalRequest& request, const Context& context,
                                  const Ref<External>& object, Wrap wrap) {
    try {
        if (object->shared) {
            return attach(wrap(object->share(context.handle(), driver_flags(request))), request, object);
        }
    } catch (const Error& error) {
        if (request.path == InteropPath::shared) {
            throw Unsupported(cat(object->name, " cannot be shared: ", error.what(),
                                  "; InteropPath::automatic copies instead"));
        }
        object->shared = false;
    }
    return std::nullopt;
}

UntypedBuilder staged_builder(const Context& context, MemFlags flags, std::size_t element_size) {
    UntypedBuilder builder;
    builder.context(context);
    builder.flags(flags);
    if (has_any(flags, MemFlags::write_only)) {
        // It is never fetched, and what kernels leave out must not show the owner old device memory.
        builder.fill_val(std::vector<std::byte>(element_size));
    }
    return builder;
}

} // namespace

Context detail::checked_context(const ExternalRequest& request) {
    const MemFlags flags = request.flags;
    check_flags(flags);
    if ((flags & device_access_flags) != flags) {
        refuse(CL_INVALID_VALUE,
               "memory of a graphics API takes only read_write, read_only or write_only, not ", flags);
    }
    if (!request.where.queue && !request.where.context) {
        throw_empty(CL_INVALID_CONTEXT, "Queue or Context");
    }
    return request.where.queue ? request.where.queue.context() : request.where.context;
}

Memory detail::external_buffer(const ExternalRequest& request, const Ref<External>& object, std::size_t bytes,
                               const ElementType& element) {
    const Context context = checked_context(request);
    if (bytes % element.size != 0) {
        refuse(CL_INVALID_VALUE, object->name, " has ", counted(bytes, "byte"),
               ", which is no whole number of elements of ", element.name(), " (",
               counted(element.size, "byte"), ')');
    }
    if (auto shared = try_sharing(request, context, object, [&](Handle<cl_mem> handle) {
            return wrap_buffer(std::move(handle), element);
        })) {
        return *shared;
    }
    UntypedBuilder builder = staged_builder(context, request.flags, 1);
    builder.len(bytes);
    return attach(builder.build_buffer(element_type<uchar>(), 1, {}), request, object);
}

Memory detail::external_image(const ExternalRequest& request, const Ref<External>& object,
                              const ImageShape& shape) {
    const Context context = checked_context(request);
    require_images(state_of(context));
    require_format(state_of(context), shape.format, shape.kind, request.flags);
    const auto wrap = [&](Handle<cl_mem> handle) {
        Memory image = wrap_image(std::move(handle));
        // The extension lets a driver order the channels as it likes.
        check_pixel_type(image, shape.format, shape.format.pixel_bytes(), {});
        return image;
    };
    if (auto shared = try_sharing(request, context, object, wrap)) {
        return *shared;
    }
    UntypedBuilder builder = staged_builder(context, request.flags, shape.format.pixel_bytes());
    const Dims dims = dims_of(shape);
    builder.format(shape.format);
    builder.dims(dims);
    if (dims != shape.extent) {
        builder.layers(shape.extent[dims.rank()]);
    }
    return attach(builder.build_image({}), request, object);
}

InteropPath detail::interop_path(const Memory& memory) {
    const MemoryState* state = &memory_of(memory);
    state = state->parent ? state->parent.get() : state;
    if (!state->external) {
        refuse(CL_INVALID_MEM_OBJECT, "this memory is OpenCL's own, and so has no interop path");
    }
    return state->external->shared ? InteropPath::shared : InteropPath::staged;
}

std::ostream& operator<<(std::ostream& out, InteropPath path) {
    return out << std::array{"automatic", "shared", "staged"}.at(static_cast<std::size_t>(path));
}

} // namespace oclpp
