#include "support/sharing_emulation.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace emulation {

cl_icd_dispatch real{};

namespace {

struct Wrapped {
    Object object;
    cl_context context = nullptr;
    std::size_t bytes = 0;
    int references = 1;
    bool acquired = false;
    int releases = 0;
};

struct State {
    Settings settings;
    std::recursive_mutex mutex;
    std::map<cl_context, std::vector<cl_context_properties>> contexts;
    std::map<cl_mem, std::shared_ptr<Wrapped>> objects;
    std::map<cl_kernel, std::map<cl_uint, cl_mem>> arguments;
};
State& state = *new State;

bool is_off_limits(cl_mem memory) {
    const std::scoped_lock lock(state.mutex);
    const auto found = state.objects.find(memory);
    return found != state.objects.end() && !found->second->acquired;
}

template <class Other>
bool is_off_limits(Other /*argument*/) {
    return false;
}

/// Has an entry refuse a command on an object that is not acquired.
template <auto Entry>
void guard(cl_icd_dispatch& table) {
    table.*Entry = [](auto... arguments) {
        return (is_off_limits(arguments) || ...) ? CL_INVALID_OPERATION : (real.*Entry)(arguments...);
    };
}

void install_queries(cl_icd_dispatch& table) {
    table.clGetDeviceInfo = [](cl_device_id device, cl_uint name, std::size_t room, void* to,
                               std::size_t* size) {
        if (name != CL_DEVICE_EXTENSIONS) {
            return real.clGetDeviceInfo(device, name, room, to, size);
        }
        std::array<char, 8192> own{};
        real.clGetDeviceInfo(device, name, own.size(), own.data(), nullptr);
        const std::string all = state.settings.extension + ' ' + own.data();
        return answer_text(all.c_str(), room, to, size);
    };
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
        void* const own = state.settings.find(name);
        return own != nullptr ? own : real.clGetExtensionFunctionAddressForPlatform(platform, name);
    };
    table.clGetContextInfo = [](cl_context context, cl_uint name, std::size_t room, void* to,
                                std::size_t* size) {
        const std::scoped_lock lock(state.mutex);
        const std::vector<cl_context_properties>& list = state.contexts[context];
        return name == CL_CONTEXT_PROPERTIES
                   ? answer_bytes(list.data(), list.size() * sizeof list[0], room, to, size)
                   : real.clGetContextInfo(context, name, room, to, size);
    };
    table.clCreateContext = [](const cl_context_properties* properties, auto... rest) {
        std::vector<cl_context_properties> all;
        std::vector<cl_context_properties> passed;
        for (; properties != nullptr && *properties != 0; properties += 2) {
            all.insert(all.end(), properties, properties + 2);
            if (std::ranges::count(state.settings.properties, *properties) == 0) {
                passed.insert(passed.end(), properties, properties + 2);
            }
        }
        all.push_back(0);
        passed.push_back(0);
        cl_context context = real.clCreateContext(passed.data(), rest...);
        const std::scoped_lock lock(state.mutex);
        state.contexts[context] = all;
        return context;
    };
}

void install_lifetimes(cl_icd_dispatch& table) {
    table.clRetainMemObject = [](cl_mem memory) {
        const std::scoped_lock lock(state.mutex);
        if (const auto found = state.objects.find(memory); found != state.objects.end()) {
            ++found->second->references;
        }
        return real.clRetainMemObject(memory);
    };
    table.clReleaseMemObject = [](cl_mem memory) {
        const std::scoped_lock lock(state.mutex);
        if (const auto found = state.objects.find(memory);
            found != state.objects.end() && --found->second->references == 0) {
            if (found->second->acquired) {
                end_process("emulation: an object was destroyed while acquired");
            }
            state.objects.erase(found);
            for (auto& [kernel, arguments] : state.arguments) {
                std::erase_if(arguments, [&](const auto& argument) { return argument.second == memory; });
            }
        }
        return real.clReleaseMemObject(memory);
    };
}

void install_guards(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    [&]<auto... Entries> {
        (guard<Entries>(table), ...);
    }.operator()<&Table::clEnqueueReadBuffer, &Table::clEnqueueWriteBuffer, &Table::clEnqueueCopyBuffer,
                 &Table::clEnqueueReadImage, &Table::clEnqueueWriteImage, &Table::clEnqueueFillBuffer,
                 &Table::clEnqueueCopyBufferToImage, &Table::clEnqueueCopyImageToBuffer>();
    table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
        const std::scoped_lock lock(state.mutex);
        state.arguments[kernel][index] =
            size == sizeof(cl_mem) && value != nullptr ? *static_cast<const cl_mem*>(value) : nullptr;
        return real.clSetKernelArg(kernel, index, size, value);
    };
    table.clCreateKernel = [](auto... arguments) {
        cl_kernel kernel = real.clCreateKernel(arguments...);
        const std::scoped_lock lock(state.mutex);
        state.arguments.erase(kernel);
        return kernel;
    };
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, auto... rest) {
        std::unique_lock lock(state.mutex);
        const bool refused = std::ranges::any_of(
            state.arguments[kernel], [](const auto& argument) { return is_off_limits(argument.second); });
        lock.unlock();
        return refused ? CL_INVALID_OPERATION : real.clEnqueueNDRangeKernel(queue, kernel, rest...);
    };
}

void move_contents(cl_command_queue queue, cl_mem memory, const Wrapped& wrapped, bool acquires) {
    const cl_image_desc& shape = wrapped.object.shape;
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{
        shape.image_width,
        shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? shape.image_array_size
                                                        : std::max<std::size_t>(1, shape.image_height),
        shape.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? shape.image_array_size
                                                        : std::max<std::size_t>(1, shape.image_depth)};
    std::vector<char> bytes(wrapped.bytes);
    const auto transfer = [&](auto for_buffer, auto for_image) {
        shape.image_type == 0
            ? for_buffer(queue, memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr)
            : for_image(queue, memory, CL_TRUE, origin.data(), region.data(), 0, 0, bytes.data(), 0, nullptr,
                        nullptr);
    };
    if (acquires) {
        wrapped.object.download(bytes);
        transfer(real.clEnqueueWriteBuffer, real.clEnqueueWriteImage);
    } else {
        transfer(real.clEnqueueReadBuffer, real.clEnqueueReadImage);
        wrapped.object.upload(bytes);
    }
}

cl_int hand_over(bool acquires, cl_command_queue queue, std::span<const cl_mem> objects, cl_uint wait_count,
                 const cl_event* waits, cl_event* event) {
    cl_context context = nullptr;
    cl_device_id device = nullptr;
    real.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&context),
                               nullptr);
    real.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), static_cast<void*>(&device),
                               nullptr);
    std::map<cl_mem, std::shared_ptr<Wrapped>> moving;
    {
        const std::scoped_lock lock(state.mutex);
        for (cl_mem memory : objects) {
            const auto found = state.objects.find(memory);
            if (found == state.objects.end() || found->second->context != context) {
                return CL_INVALID_MEM_OBJECT;
            }
            if (found->second->acquired == acquires || !moving.insert(*found).second) {
                return acquires ? state.settings.already_acquired : state.settings.not_acquired;
            }
        }
        for (const auto& [memory, wrapped] : moving) {
            wrapped->acquired = acquires;
            real.clRetainMemObject(memory);
        }
    }
    cl_event reached = nullptr;
    if (const cl_int status = real.clEnqueueMarkerWithWaitList(queue, wait_count, waits, &reached);
        status != CL_SUCCESS) {
        return status;
    }
    cl_event done = real.clCreateUserEvent(context, nullptr);
    const cl_int status = real.clEnqueueMarkerWithWaitList(queue, 1, &done, event);
    real.clFlush(queue);
    auto work = [=, side = real.clCreateCommandQueue(context, device, 0, nullptr),
                 moving = std::move(moving)]() mutable {
        real.clWaitForEvents(1, &reached);
        // Only at first, so that a test of many frames stays short.
        if (state.settings.lazily && !acquires && ++moving.begin()->second->releases <= 8) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        for (const auto& [memory, wrapped] : std::exchange(moving, {})) {
            move_contents(side, memory, *wrapped, acquires);
            real.clReleaseMemObject(memory);
        }
        real.clReleaseCommandQueue(side);
        real.clReleaseEvent(reached);
        real.clSetUserEventStatus(done, CL_COMPLETE);
        real.clReleaseEvent(done);
    };
    if (state.settings.lazily) {
        std::thread(std::move(work)).detach();
    } else {
        work();
    }
    return status;
}

} // namespace

void install(cl_icd_dispatch& table, Settings settings) {
    real = table;
    state.settings = std::move(settings);
    install_queries(table);
    install_lifetimes(table);
    install_guards(table);
}

cl_context_properties property(cl_context context, cl_context_properties name) {
    const std::scoped_lock lock(state.mutex);
    const std::vector<cl_context_properties>& list = state.contexts[context];
    const auto found = std::ranges::find(list, name);
    return found != list.end() ? found[1] : 0;
}

cl_device_id last_device(cl_platform_id platform) {
    std::array<cl_device_id, 16> devices{};
    cl_uint count = 0;
    const cl_int status =
        real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), &count);
    return status == CL_SUCCESS ? devices.at(count - 1) : nullptr;
}

bool is_wrapped(cl_mem memory) {
    const std::scoped_lock lock(state.mutex);
    return state.objects.contains(memory);
}

cl_mem wrap(cl_context context, cl_mem_flags flags, Object object, cl_int* status) {
    if (!state.settings.properties.empty() && property(context, state.settings.properties.front()) == 0) {
        return fail(status, CL_INVALID_CONTEXT);
    }
    if (flags != CL_MEM_READ_WRITE && flags != CL_MEM_READ_ONLY && flags != CL_MEM_WRITE_ONLY) {
        return fail(status, CL_INVALID_VALUE);
    }
    const cl_image_desc& shape = object.shape;
    std::size_t bytes = shape.image_width;
    cl_mem memory = shape.image_type == 0
                        ? real.clCreateBuffer(context, flags, bytes, nullptr, status)
                        : real.clCreateImage(context, flags, &object.format, &shape, nullptr, status);
    if (memory == nullptr) {
        return nullptr;
    }
    if (shape.image_type != 0) {
        real.clGetImageInfo(memory, CL_IMAGE_ELEMENT_SIZE, sizeof bytes, &bytes, nullptr);
        for (const std::size_t size :
             {shape.image_width, shape.image_height, shape.image_depth, shape.image_array_size}) {
            bytes *= std::max<std::size_t>(1, size);
        }
    }
    const std::scoped_lock lock(state.mutex);
    state.objects[memory] = std::make_shared<Wrapped>(Wrapped{std::move(object), context, bytes});
    return memory;
}

cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
               const cl_event* waits, cl_event* event) {
    return hand_over(true, queue, {objects, count}, wait_count, waits, event);
}

cl_int release(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint wait_count,
               const cl_event* waits, cl_event* event) {
    return hand_over(false, queue, {objects, count}, wait_count, waits, event);
}

} // namespace emulation
