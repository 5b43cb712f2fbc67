// Quirks that only a GPU's driver has, apart from those of OpenGL, which test/interop covers. Each is
// switched on and off in the table: with it, the library must avoid the call that would meet the fault, and
// either way the result must be right.
#include "faults/replaced.hpp"

namespace oclpp::test {
namespace {

/// Calls `body` with a queue, and with whether its device has `quirk`.
template <class Body>
void with_and_without(bool Quirks::* quirk, Body body) {
    for (const bool has_quirk : {false, true}) {
        CAPTURE(has_quirk);
        if (has_quirk ||
            !skipped(detail::quirks_of(Device::select().handle()).*quirk, "a driver without the quirk")) {
            body(with_quirks([=](Quirks& table) { table.*quirk = has_quirk; }), has_quirk);
        }
    }
}

/// The same for a quirk that is a limit.
template <class Body>
void with_and_without(std::size_t Quirks::* quirk, std::size_t limit, Body body) {
    for (const bool has_quirk : {false, true}) {
        CAPTURE(has_quirk);
        body(with_quirks([=](Quirks& table) { table.*quirk = has_quirk ? limit : SIZE_MAX; }), has_quirk);
    }
}

/// Calls `drop`, and waits until `release` has been called for `handle`. Gives whether another thread did
/// that.
template <class Entry, class Handle>
bool is_released_elsewhere(Entry release, Handle handle, const Callback<void()>& drop) {
    std::atomic<std::thread::id> releaser;
    const auto watch = watched(release, [&](Handle gone) {
        if (gone == handle) {
            releaser = std::this_thread::get_id();
        }
    });
    drop();
    CHECK(eventually([&] { return releaser != std::thread::id(); }));
    return releaser != std::this_thread::get_id();
}

bool lacks_svm() {
    return skipped(!Device::select().supports_svm(), "shared virtual memory");
}

} // namespace

TEST_CASE("sub_buffers_are_fragile: a sub-buffer is not released while its root is in use") {
    with_and_without(&Quirks::sub_buffers_are_fragile, [](const OnQueue& on, bool has_quirk) {
        const auto root = on.buffer(iota(2 * on.alignment()));
        auto part = root.create_sub_buffer({}, 0, 2);
        const auto references = part.mem_info<MemInfo::reference_count>();
        std::atomic<cl_uint> releases = 0;
        const auto watch = watched(
            clReleaseMemObject, [&, raw = part.handle()](cl_mem gone) { releases += gone == raw ? 1 : 0; });
        const UserEvent gate(on.context);
        root.fill(3).ewait(gate).enq();
        part = {};
        CHECK(releases == 1);
        CHECK((references > releases) == has_quirk);
        gate.complete();
        CHECK(root.create_sub_buffer({}, 0, 2).read_vec() == Ints{3, 3});
    });
}

TEST_CASE("first_upload_races: a buffer's first contents are put on the device at once") {
    with_and_without(&Quirks::first_upload_races, [](const OnQueue& on, bool has_quirk) {
        set_staging(on.context, {.mode = StagingMode::never});
        std::atomic<int> migrations = 0;
        const auto count = counted(clEnqueueMigrateMemObjects, migrations);
        const auto data = on.buffer({1, 2});
        CHECK(migrations == (has_quirk ? 1 : 0));
        CHECK(data.read_vec() == Ints{1, 2});
    });
}

TEST_CASE("reach_of_fills: a fill beyond it is made of copies, also in a sub-buffer") {
    const std::size_t step = OnQueue().alignment();
    with_and_without(&Quirks::reach_of_fills, step * sizeof(int), [step](const OnQueue& on, bool has_quirk) {
        const auto data = on.buffer(Ints(3 * step));
        std::atomic<int> fills = 0;
        const auto count = counted(clEnqueueFillBuffer, fills);
        data.fill(1).len(step).enq();
        data.fill(2).offset(step).len(step).enq();
        data.create_sub_buffer({}, 2 * step, step).fill(3).enq();
        Ints expected = iota(3 * step);
        std::ranges::for_each(expected, [&](int& value) { value = 1 + (value / static_cast<int>(step)); });
        CHECK(data.read_vec() == expected);
        CHECK(fills == (has_quirk ? 1 : 3));
    });
}

TEST_CASE("svm_fill_leaks_context: shared virtual memory is filled by copies") {
    if (lacks_svm()) {
        return;
    }
    with_and_without(&Quirks::svm_fill_leaks_context, [](const OnQueue& on, bool has_quirk) {
        std::atomic<int> fills = 0;
        const auto count = counted(clEnqueueSVMMemFill, fills);
        CHECK(SvmBuffer<int>::builder().queue(on.queue).len(5001).fill_val(7).build().read_vec() ==
              Ints(5001, 7));
        CHECK(fills == (has_quirk ? 0 : 1));
    });
}

TEST_CASE("svm_heap_is_unlocked: nothing is allocated while another thread frees") {
    if (lacks_svm()) {
        return;
    }
    with_and_without(&Quirks::svm_heap_is_unlocked, [](const OnQueue& on, bool has_quirk) {
        const auto builder = SvmBuffer<int>::builder().queue(on.queue).len(1);
        auto old = builder.build();
        std::atomic<int> allocations = 0;
        const auto count = counted(clSVMAlloc, allocations);
        Thread other;
        {
            std::once_flag once;
            const auto watch = watched(clSVMFree, [&](auto...) {
                std::call_once(once, [&] {
                    other = Thread([&] { (void)builder.build(); });
                    std::this_thread::sleep_for(100ms);
                    CHECK((has_quirk ? allocations == 0 : eventually([&] { return allocations == 1; })));
                });
            });
            old = {};
            other.join();
        }
        CHECK(allocations == 1);
    });
}

TEST_CASE("reach_of_image_copies: a copy beyond it goes through a buffer of its own") {
    with_and_without(&Quirks::reach_of_image_copies, 64, [](const OnQueue& on, bool has_quirk) {
        const auto data = on.buffer(iota(24));
        const auto builder = Image<R32Uint>::builder().queue(on.queue);
        const auto image = ImageBuilder(builder).dims({4, 2}).build();
        std::atomic<int> too_far = 0;
        const auto in = watched(clEnqueueCopyBufferToImage, [&](auto, cl_mem from, auto...) {
            too_far += from == data.handle() ? 1 : 0;
        });
        const auto out = watched(clEnqueueCopyImageToBuffer, [&](auto, auto, cl_mem to, auto...) {
            too_far += to == data.handle() ? 1 : 0;
        });
        const auto between = counted(clEnqueueCopyImage, too_far);

        image.copy_from_buffer(data.as<R32Uint>()).buffer_offset(16).enq();
        image.copy_to_buffer(data.as<R32Uint>()).buffer_offset(12).enq();
        CHECK(data.read_vec()[12] == 16);
        CHECK(data.read_vec()[19] == 23);

        const auto layers = ImageBuilder(builder).dims({4, 2}).layers(3);
        const auto pixels = data.as<R32Uint>().read_vec();
        const auto copy = layers.build();
        ImageBuilder(layers).copy_host_slice(pixels).build().copy(copy).enq();
        CHECK((copy.read_vec() == pixels));
        CHECK(too_far == (has_quirk ? 0 : 3));
    });
}

TEST_CASE("copies_only_first_1d_layer: a 1D array is copied layer by layer") {
    with_and_without(&Quirks::copies_only_first_1d_layer, [](const OnQueue& on, bool has_quirk) {
        std::atomic<int> beyond = 0;
        const auto note = [&](const std::size_t* origin, const std::size_t* region) {
            beyond += origin[1] + region[1] > 1 ? 1 : 0;
        };
        const auto in =
            watched(clEnqueueCopyBufferToImage,
                    [&](auto, auto, auto, auto, auto origin, auto region, auto...) { note(origin, region); });
        const auto out = watched(clEnqueueCopyImageToBuffer, [&](auto, auto, auto, auto origin, auto region,
                                                                 auto...) { note(origin, region); });
        const auto image = Image<R32Uint>::builder().queue(on.queue).dims(4).layers(3).build();
        const auto back = on.buffer(Ints(12));
        image.copy_from_buffer(on.buffer(iota(12)).as<R32Uint>()).enq();
        image.copy_to_buffer(back.as<R32Uint>()).enq();
        CHECK(back.read_vec() == iota(12));
        CHECK(beyond == (has_quirk ? 0 : 2));
    });
}

TEST_CASE("fills_3d_images_slowly: a 3D image is filled by copies") {
    with_and_without(&Quirks::fills_3d_images_slowly, [](const OnQueue& on, bool has_quirk) {
        std::atomic<int> fills = 0;
        const auto count = counted(clEnqueueFillImage, fills);
        const auto image = Image<R32Uint>::builder().queue(on.queue).dims({4, 3, 2}).build();
        const auto back = on.buffer(Ints(24));
        image.fill(R32Uint{5}).enq();
        image.copy_to_buffer(back.as<R32Uint>()).enq();
        CHECK(back.read_vec() == Ints(24, 5));
        CHECK(fills == (has_quirk ? 0 : 1));
    });
}

TEST_CASE("arg_info_needs_parameters: a kernel with none builds, and the others keep their signatures") {
    // The double fails the first build as the driver does, since only that has the option and such a kernel.
    with_and_without(&Quirks::arg_info_needs_parameters, [](const OnQueue& on, bool has_quirk) {
        int builds = 0;
        const Replaced failing(clBuildProgram, [&](auto... arguments) {
            return builds++ == 0 ? CL_BUILD_PROGRAM_FAILURE : clBuildProgram.original()(arguments...);
        });
        const Replaced log(clGetProgramBuildInfo, [&](auto program, auto device, cl_uint name,
                                                      std::size_t room, void* value, std::size_t* written) {
            if (builds > 1 || name != CL_PROGRAM_BUILD_LOG) {
                return clGetProgramBuildInfo.original()(program, device, name, room, value, written);
            }
            const std::string text = "ptxas application ptx input, line 9; fatal : syntax error";
            if (value != nullptr) {
                std::copy_n(text.data(), std::min(room, text.size() + 1), static_cast<char*>(value));
            }
            if (written != nullptr) {
                *written = text.size() + 1;
            }
            return CL_SUCCESS;
        });
        const auto program = Program::builder().cache(false).src(
            "kernel void none(void) {}\nkernel void k(global int* out, int value) { *out = value; }");
        if (!has_quirk) {
            CHECK_FAILS_AS(BuildError, on.kernel_of(program), "failed to build");
            return;
        }
        const Kernel k = on.kernel_of(program);
        const auto out = on.buffer({0});
        k.cmd().args(out, 4).for_each(1).enq();
        CHECK(out.read_vec() == Ints{4});
        CHECK_FAILS_AS(ArgError, k.set_arg("value", 1.0F), "expected int");
    });
}

TEST_CASE("understates_kernel_work_group_size: the device's limit counts, not the kernel's") {
    const auto understated = kernels_reporting_groups_of(4);
    with_and_without(&Quirks::understates_kernel_work_group_size, [](const OnQueue& on, bool has_quirk) {
        const auto data = on.buffer(Ints(8));
        const KernelCmd launch = on.kernel("add").cmd().args(data, 1).groups(1).local_work_size(8);
        if (has_quirk) {
            launch.enq();
        } else {
            CHECK_FAILS(launch.enq(), "above the limit of 4");
        }
        CHECK(data.read_vec() == Ints(8, has_quirk ? 1 : 0));
    });
}

TEST_CASE("kernels_must_outlive_launches: a kernel is released by another thread, after its launch") {
    with_and_without(&Quirks::kernels_must_outlive_launches, [](const OnQueue& on, bool has_quirk) {
        const auto data = on.buffer({1});
        Kernel add = on.kernel("add");
        add.cmd().args(data, 2).for_each(1).enq();
        CHECK(is_released_elsewhere(clReleaseKernel, add.handle(), [&] { add = {}; }) == has_quirk);
        CHECK(data.read_vec() == Ints{3});
    });
}

TEST_CASE("queues_must_outlive_commands: an out-of-order queue is released by another thread, some time "
          "after its commands") {
    with_and_without(&Quirks::queues_must_outlive_commands, [](const OnQueue& on, bool has_quirk) {
        Queue any_order = Queue::builder().context(on.context).out_of_order().build();
        any_order.marker().enq();
        any_order.finish();
        CHECK(is_released_elsewhere(clReleaseCommandQueue, any_order.handle(), [&] { any_order = {}; }) ==
              has_quirk);
    });
}

TEST_CASE("largest_work_offset: for_each stays below it, and a larger offset is refused") {
    with_and_without(&Quirks::largest_work_offset, 100, [](const OnQueue& on, bool has_quirk) {
        std::size_t largest = 0;
        const auto watch =
            watched(clEnqueueNDRangeKernel, [&](auto, auto, auto, const std::size_t* offset, auto...) {
                largest = std::max(largest, offset != nullptr ? offset[0] : 0);
            });
        const auto data = on.buffer(Ints(2053));
        KernelCmd add = on.kernel("add").cmd().args(data, 1);
        add.for_each(2053).enq();
        CHECK(data.read_vec() == Ints(2053, 1));
        CHECK(largest == (has_quirk ? 5 : 2048));
        if (has_quirk) {
            CHECK_FAILS(add.for_each(1).global_work_offset(101).enq(),
                        "offset 101 is above the limit of 100");
        }
    });
}

TEST_CASE("most_groups_at_once: a launch that the driver would give too large an offset is refused") {
    const OnQueue on = with_quirks([](Quirks& table) {
        table.largest_work_offset = 100;
        table.most_groups_at_once = {50, 50, 50};
    });
    const auto data = on.buffer(Ints(200));
    KernelCmd add = on.kernel("add").cmd().args(data, 1).global_work_size(200);
    CHECK_FAILS(add.local_work_size(2).enq(), "in dimension 0", "at most 50 work-groups");
    add.local_work_size(4).enq();
    CHECK(data.read_vec() == Ints(200, 1));
}

TEST_CASE("nanoseconds_per_tick: profiling times are converted") {
    const OnQueue on = with_quirks([](Quirks& table) { table.nanoseconds_per_tick = 125.0 / 3; });
    const Replaced ticks(clGetEventProfilingInfo, [](auto, cl_uint name, auto, void* value, auto) {
        *static_cast<cl_ulong*>(value) = name == CL_PROFILING_COMMAND_END ? 48 : 24;
        return CL_SUCCESS;
    });
    const Event done;
    on.buffer({0}).fill(1).queue(Queue::builder().context(on.context).profiling().build()).enew(done).enq();
    CHECK(std::chrono::abs(done.duration() - 1000ns) <= 1ns);
}

} // namespace oclpp::test
