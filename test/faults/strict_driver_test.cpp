// What the specification lets a driver do, though none here does it.
#include "faults/replaced.hpp"

#include <oclpp/kernels/radix_sort.hpp>
#include <oclpp/kernels/reduce.hpp>
#include <oclpp/kernels/scan.hpp>

#include <map>

namespace oclpp::test {
namespace {

using kernels::Tuning;

/// Knows which shared virtual memory is mapped.
class SvmMaps {
public:
    void add(const void* address, std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        sizes_[static_cast<const char*>(address)] = bytes;
    }
    void remove(const void* address) {
        const std::scoped_lock lock(mutex_);
        sizes_.erase(static_cast<const char*>(address));
    }
    [[nodiscard]] bool cover(const void* address) {
        const std::scoped_lock lock(mutex_);
        return std::ranges::any_of(sizes_, [&](const auto& map) {
            return address >= map.first && address < map.first + map.second;
        });
    }

private:
    std::mutex mutex_;
    std::map<const char*, std::size_t> sizes_;
};

/// While the result lives, the device is said to be a GPU.
auto device_posing_as_gpu() {
    return Replaced(clGetDeviceInfo, [](cl_device_id device, cl_uint name, std::size_t room, void* value,
                                        std::size_t* written) {
        const cl_int status = clGetDeviceInfo.original()(device, name, room, value, written);
        if (name == CL_DEVICE_TYPE && value != nullptr) {
            *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
        }
        return status;
    });
}

} // namespace

TEST_CASE_FIXTURE(OnQueue,
                  "the driver neither frees a coarse SvmVector nor transfers from it while it is mapped") {
    if (skipped(!queue.device().supports_svm(), "shared virtual memory")) {
        return;
    }
    SvmMaps maps;
    std::atomic<int> calls = 0;
    const auto must_be_unmapped = [&](auto... arguments) {
        const auto check = [&]<class Argument>(Argument argument) {
            if constexpr (std::is_pointer_v<Argument>) {
                CHECK_FALSE(maps.cover(static_cast<const void*>(argument)));
            }
        };
        ++calls;
        (check(arguments), ...);
    };
    const auto map = watched(clEnqueueSVMMap, [&](auto, auto, auto, void* address, std::size_t bytes,
                                                  auto...) { maps.add(address, bytes); });
    const auto unmap =
        watched(clEnqueueSVMUnmap, [&](auto, void* address, auto...) { maps.remove(address); });
    const auto freed = watched(clSVMFree, must_be_unmapped);
    const auto copied = watched(clEnqueueSVMMemcpy, must_be_unmapped);
    const auto written = watched(clEnqueueWriteBuffer, must_be_unmapped);
    const auto read = watched(clEnqueueReadBuffer, must_be_unmapped);
    const auto rectangle = watched(clEnqueueReadBufferRect, must_be_unmapped);
    const auto pixels = watched(clEnqueueWriteImage, must_be_unmapped);

    SvmVector<int> values({1, 2, 3, 4}, SvmAllocator<int>(context, SvmGrain::coarse));
    REQUIRE(maps.cover(values.data()));
    const auto data = Buffer<int>::with_capacity(queue, 4);
    data.write(values).enq();
    kernel("add").cmd().args(data, 10).for_each(4).enq();
    data.read(values).enq();
    data.read_rect(values, {.extent = {1, 2}, .src_row_pitch = 1, .dst_origin = 1, .dst_row_pitch = 2}).enq();
    CHECK(std::ranges::equal(values, Ints{11, 11, 13, 12}));
    CHECK(SvmBuffer<int>::builder().queue(queue).copy_host_slice(values).build().read_vec()[3] == 12);

    const auto image = Image<R32Uint>::builder().queue(queue).dims(4).build();
    image.write(SvmVector<R32Uint>(4, R32Uint{6}, SvmAllocator<R32Uint>(context, SvmGrain::coarse))).enq();
    CHECK((image.read_vec() == std::vector(4, R32Uint{6})));

    queue.finish();
    const void* const address = values.data();
    values = SvmVector<int>(values.get_allocator());
    CHECK(eventually([&] { return !maps.cover(address); }));
    CHECK(calls >= 6);
}

TEST_CASE_FIXTURE(OnQueue, "a kernel that the driver refuses leaves the rest of its program usable") {
    const TempFolder folder;
    const ScopedVariable cache("OCLPP_CACHE_DIR", folder.path.string());
    const auto builder = Program::builder().src(
        "kernel void greedy(global int* out) { *out = 1; }\nkernel void k(global int* out) { *out = 2; }");
    const auto out = buffer({0});
    const auto run = [&](const Program& program, std::string_view name) {
        Kernel::builder().program(program).name(name).queue(queue).build().cmd().args(out).for_each(1).enq();
        return out.read_vec()[0];
    };
    {
        const Replaced refusing(clCreateKernel, [](cl_program program, const char* name, cl_int* status) {
            *status = CL_OUT_OF_RESOURCES;
            return name == std::string_view("greedy") ? nullptr
                                                      : clCreateKernel.original()(program, name, status);
        });
        const Program built = builder.build(context);
        for (const Program& program : {built, Program::builder().binary(built.binary()).build(context)}) {
            CHECK(run(program, "k") == 2);
            CHECK_FAILS(run(program, "greedy"), "its kernel 'greedy' cannot be used", "CL_OUT_OF_RESOURCES");
        }
    }
    // The cache has not kept the refusal.
    CHECK(run(builder.build(context), "greedy") == 1);
}

TEST_CASE_FIXTURE(OnQueue, "a command that stays queued is flushed once, however often it is polled") {
    const auto data = buffer({7});
    std::atomic<int> polls = 0;
    std::atomic<int> flushes = 0;
    const auto count =
        watched(clFlush, [&](cl_command_queue flushed) { flushes += flushed == queue.handle() ? 1 : 0; });
    const Replaced slow(clGetEventInfo, [&](cl_event event, cl_uint name, std::size_t room, void* value,
                                            std::size_t* written) {
        const cl_int status = clGetEventInfo.original()(event, name, room, value, written);
        if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && ++polls < 50) {
            *static_cast<cl_int*>(value) = CL_QUEUED;
        }
        return status;
    });
    std::atomic<int> value = 0;
    auto done = data.read_vec_async().then([&](const Ints& values) { value = values[0]; });
    CHECK(eventually([&] { return value == 7; }));
    done.get();
    CHECK(polls >= 50);
    CHECK(flushes >= 1);
    CHECK(flushes <= 3);
}

TEST_CASE_FIXTURE(OnQueue, "automatic tuning steps down if a kernel has no room for its groups") {
    if (skipped(kernels::supported_tunings(queue.device()).size() < 2, "Tuning::gpu")) {
        return;
    }
    const auto gpu = device_posing_as_gpu();
    const auto data = buffer(iota(1000, 1));
    std::size_t largest = 0;
    const auto watch =
        watched(clEnqueueNDRangeKernel, [&](auto, auto, auto, auto, auto, const std::size_t* local, auto...) {
            largest = std::max(largest, local != nullptr ? local[0] : 0);
        });
    using Sum = kernels::Reduce<int, kernels::Reduction::sum>;
    CHECK(Sum(queue).of(data) == 500500);
    CHECK(std::exchange(largest, 0) == 256);

    const auto cramped = kernels_reporting_groups_of(128);
    CHECK(Sum(queue).of(data) == 500500);
    kernels::RadixSort{queue}(data).enq();
    kernels::Scan<int>(queue).inclusive(data, data).enq();
    CHECK(data.read_vec().back() == 500500);
    CHECK(largest <= 128);
    CHECK_FAILS_AS(Unsupported, kernels::Scan<int>(queue, Tuning::gpu),
                   "Tuning::gpu needs room for groups of 256");
}

TEST_CASE("the tuning for a GPU follows the traits in its table") {
    const Device device = Device::select();
    if (skipped(kernels::supported_tunings(device).size() < 2, "Tuning::gpu")) {
        return;
    }
    const auto gpu = device_posing_as_gpu();
    for (const bool like_nvidia : {false, true}) {
        detail::override_quirks(
            [=](Quirks& table) { table.takes_ptx = table.groups_may_wait = like_nvidia; });
        CHECK(resolve(Tuning::automatic, device) == (like_nvidia ? Tuning::nvidia : Tuning::gpu));
        CHECK(kernels::supported_tunings(device).size() == (like_nvidia ? 3 : 2));
    }
    detail::override_quirks({});
}

} // namespace oclpp::test
