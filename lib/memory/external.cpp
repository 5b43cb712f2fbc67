#include "memory/external.hpp"

#include "memory/image/image_format.hpp"
#include "memory/memory_state.hpp"
#include "runtime/schedule/driver_event.hpp"

#include <oclpp/memory/memory_builder.hpp>

#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

const char* path_name(InteropPath path) {
    return std::array{"automatic", "shared", "staged", "imported", "copied"}.at(
        static_cast<std::size_t>(path));
}

/// For memory whose last handle has gone, and that nobody can release any more.
void report_if_acquired(MemoryState& memory) {
    if (!memory.tracker->ownership->acquired) {
        return;
    }
    Completion::of(*memory.tracker).wait();
    if (memory.tracker->ownership->with_driver) {
        reporting([&] { hand_over_now(memory, false); });
    }
    // The error handler may go on to destroy the owner's device.
    memory.handle = memory.transit = {};
    const std::string name = std::exchange(memory.external, {})->name;
    refuse(CL_INVALID_OPERATION, name,
           " was dropped while acquired, so what was written to it may be lost; release it first");
}

Memory attach(const Memory& memory, const ExternalRequest& request, const Ref<External>& object) {
    MemoryState& state = memory_of(memory);
    state.external = object;
    state.tracker->records_everything = true;
    Ownership& ownership = *(state.tracker->ownership = std::make_unique<Ownership>());
    ownership.object = object->name;
    ownership.acquire_name = api_names(object->api).acquire;
    ownership.read_only = has_any(request.flags, MemFlags::read_only);
    state.on_release = report_if_acquired;
    return to_memory(Ref<MemoryState>(&state), request.where.queue);
}

/// Takes the first path that works. `wrap` makes memory of the driver's object, and `make` makes ordinary
/// memory.
Memory connect(const ExternalRequest& request, const Ref<External>& object,
               const Callback<Memory(Handle<cl_mem>)>& wrap, const Callback<Memory()>& make) {
    const auto take = [&](InteropPath path) {
        object->path = path;
        object->driver = {};
        Handle<cl_mem> handle = object->connect(static_cast<cl_mem_flags>(with_device_access(request.flags)));
        if (object->driver.forbids_sub_buffers && request.path == InteropPath::automatic) {
            object->driver.is_transit = true;
        }
        if (handle && !object->driver.is_transit) {
            return attach(wrap(std::move(handle)), request, object);
        }
        const Memory memory = make();
        memory_of(memory).transit = std::move(handle);
        return attach(memory, request, object);
    };
    const bool is_automatic = request.path == InteropPath::automatic;
    for (const InteropPath path : is_automatic ? object->candidates : std::vector{request.path}) {
        if (path == InteropPath::staged) {
            break;
        }
        try {
            return take(path);
        } catch (const Error& error) {
            if (!is_automatic) {
                throw Unsupported(cat(object->name, " cannot be ", path_name(path), ": ", error.what(),
                                      "; InteropPath::automatic takes another path"));
            }
        }
    }
    return take(InteropPath::staged);
}

UntypedBuilder ordinary_builder(const Context& context, MemFlags flags, std::size_t element_size) {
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
    const auto wrap = [&](Handle<cl_mem> handle) {
        if (object->path == InteropPath::shared) {
            return wrap_buffer(std::move(handle), element);
        }
        return to_memory(make_memory({.handle = std::move(handle),
                                      .context = Internals::state(context),
                                      .bytes = bytes,
                                      .flags = request.flags}),
                         {});
    };
    return connect(request, object, wrap, [&] {
        UntypedBuilder builder = ordinary_builder(context, request.flags, 1);
        builder.len(bytes);
        return builder.build_buffer(element_type<uchar>(), 1, {});
    });
}

Memory detail::external_image(const ExternalRequest& request, const Ref<External>& object,
                              const ImageShape& shape) {
    const Context context = checked_context(request);
    require_images(state_of(context));
    require_format(state_of(context), shape.format, shape.kind, request.flags);
    const std::size_t pixel_bytes = shape.format.pixel_bytes();
    const auto wrap = [&](Handle<cl_mem> handle) {
        if (object->path == InteropPath::shared) {
            Memory image = wrap_image(std::move(handle));
            // The extension lets a driver order the channels as it likes.
            check_pixel_type(image, shape.format, pixel_bytes, {});
            return image;
        }
        return to_memory(
            make_memory({.handle = std::move(handle),
                         .context = Internals::state(context),
                         .bytes = shape.extent.len() * pixel_bytes,
                         .flags = request.flags,
                         .image = ImageLayout{shape, pixel_bytes, shape.extent[0] * pixel_bytes}}),
            {});
    };
    return connect(request, object, wrap, [&] {
        if (object->driver.is_transit &&
            shape.extent.len() * pixel_bytes > state_of(context).quirks().reach_of_image_copies) {
            throw Unsupported("it is too large for the driver to copy from a buffer");
        }
        UntypedBuilder builder = ordinary_builder(context, request.flags, pixel_bytes);
        const Dims dims = dims_of(shape);
        builder.format(shape.format);
        builder.dims(dims);
        if (dims != shape.extent) {
            builder.layers(shape.extent[dims.rank()]);
        }
        return builder.build_image({});
    });
}

External& detail::external_of(const Memory& memory, GraphicsApi api, std::string_view who) {
    const MemoryState& state = memory_of(memory);
    if (!state.external || state.external->api != api) {
        const bool is_part = state.parent && state.parent->external;
        refuse(CL_INVALID_MEM_OBJECT, who, " is for memory that came from ", api_names(api).api,
               is_part ? ", and for the whole of it"
                       : "; this is " + (state.external ? state.external->name : "OpenCL's own"));
    }
    return *state.external;
}

const ApiNames& detail::api_names(GraphicsApi api) {
    static constexpr std::array<ApiNames, 3> all{{{"OpenGL", "gl_acquire", "gl_release"},
                                                  {"Direct3D 11", "d3d11_acquire", "d3d11_release"},
                                                  {"Vulkan", "vulkan_acquire", "vulkan_release"}}};
    return all.at(static_cast<std::size_t>(api));
}

void detail::hand_over_now(MemoryState& memory, bool acquires) {
    const DriverAccess& driver = memory.external->driver;
    const ApiNames& names = api_names(memory.external->api);
    cl_command_queue queue = memory.context->private_queue();
    cl_mem raw = memory.owners_handle();
    cl_event event = nullptr;
    check((acquires ? driver.acquire : driver.release)(queue, 1, &raw, 0, nullptr, &event),
          acquires ? names.acquire : names.release);
    memory.tracker->ownership->with_driver = acquires;
    wait_for_driver(queue, Handle<cl_event>::adopt(event).get(), WaitMode::driver);
}

InteropPath detail::interop_path(const Memory& memory) {
    const MemoryState* state = &memory_of(memory);
    state = state->parent ? state->parent.get() : state;
    if (!state->external) {
        refuse(CL_INVALID_MEM_OBJECT, "this memory is OpenCL's own, and so has no interop path");
    }
    return state->external->path;
}

std::ostream& operator<<(std::ostream& out, InteropPath path) {
    return out << path_name(path);
}

} // namespace oclpp
