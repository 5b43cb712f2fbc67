#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "support/support.hpp"

namespace oclpp::test {
namespace {

/// Adds 1 on each device of `context` in turn, moving the buffer there first.
void count_on_each(const Context& context) {
    const auto data = Buffer<int>::builder().context(context).copy_host_slice(Ints(1000)).build();
    const auto scratch = Buffer<int>::builder().context(context).len(1000).build();
    const Kernel add = Kernel::builder().program(common_program(context)).name("add").build();
    Queue queue;
    for (const Device& device : context.devices()) {
        queue = Queue::builder().context(context).device(device).build();
        CHECK(queue.device() == device);
        data.migrate().with(data).queue(queue).enq();
        scratch.migrate().discard_contents().queue(queue).enq();
        add.cmd().args(data, 1).for_each(1000).queue(queue).enq();
    }
    data.copy(scratch).queue(queue).enq();
    data.migrate().with(scratch).to_host().queue(queue).enq_async().get();
    CHECK(scratch.read_vec(queue) == Ints(1000, static_cast<int>(context.devices().size())));
}

} // namespace

TEST_CASE("memory migrates between the devices of a context") {
    const std::vector<Device> devices = Device::select().platform().devices();
    skipped(devices.size() < 2, "two devices");
    count_on_each(Context::builder().devices(devices).build());
}

TEST_CASE_FIXTURE(OnQueue, "a migration is checked and ordered like a write") {
    const auto data = buffer({1});
    const UserEvent gate(context);
    data.fill(2).ewait(gate).enq();
    auto moved = data.migrate().queue(make_queue()).enq_async();
    CHECK_FALSE(moved.wait_for(10ms));
    gate.complete();
    moved.get();
    CHECK_FAILS(data.migrate().with(Buffer<int>()).enq(), "empty handle");
    CHECK_FAILS(
        data.migrate().with(Buffer<int>::builder().context(Context::builder().build()).len(1).build()).enq(),
        "different contexts");
    buffer({}).migrate().enq();
    CHECK(data.read_vec() == Ints{2});
}

TEST_CASE("a device splits equally and by counts, and its parts run kernels") {
    const Device whole = Device::select();
    CHECK_FALSE(whole.parent());
    if (skipped(whole.max_sub_devices() < 2, "sub-devices")) {
        CHECK_FAILS(whole.partition_equally(whole.compute_units() + 1), whole.name());
        return;
    }
    const std::size_t units = whole.compute_units();
    const std::vector<Device> halves = whole.partition_equally(units / 2);
    CHECK(halves.size() == units / (units / 2));
    CHECK(halves[1].compute_units() == units / 2);
    CHECK(halves[1].parent() == whole);
    const Context both = Context::builder().devices(halves).build();
    CHECK(both.devices() == halves);
    count_on_each(both);
    count_on_each(both);

    const std::vector<Device> uneven = whole.partition_by_counts({1, units - 1});
    CHECK(uneven.at(1).compute_units() == units - 1);
    const Context one = Context::builder().device(uneven[1]).build();
    CHECK(one.device() == uneven[1]);
    count_on_each(one);

    const Queue part = Queue::builder().context(one).build();
    try {
        const auto image = Image<R32Sint>::builder().queue(part).dims(1).fill_val(4).build();
        CHECK(image.read_vec<int>() == Ints{4});
    } catch (const Unsupported& error) {
        check_parts(error.what(), {"image commands on its sub-devices"});
        skipped(true, "images on sub-devices");
    }
    cl_device_id id = uneven[0].handle();
    const Context foreign = Context::adopt(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr));
    const Queue wrapped = Queue::adopt(clCreateCommandQueue(foreign.handle(), id, 0, nullptr));
    CHECK(Buffer<int>::from_slice(wrapped, {6}).read_vec() == Ints{6});

    CHECK_FAILS(whole.partition_equally(0), "0 compute units");
    CHECK_FAILS(whole.partition_equally(units + 1), "which has " + std::to_string(units));
    CHECK_FAILS(whole.partition_by_counts({1, units}), "with 1 given to those before it");
    CHECK_FAILS(whole.partition_by_counts({}), "not 0");
}

TEST_CASE("a program can be built for some of a context's devices") {
    const std::vector<Device> devices = Device::select().platform().devices();
    if (skipped(devices.size() < 2, "two devices")) {
        return;
    }
    const Context context = Context::builder().devices(devices).build();
    const auto on = [&](const Device& device) {
        return Queue::builder().context(context).device(device).build();
    };
    const auto data = Buffer<int>::builder().queue(on(devices[1])).len(1).fill_val(0).build();
    const auto builder = Program::builder()
                             .src("typedef int Count; kernel void k(global Count* n) { ++*n; }")
                             .device(devices[1]);
    const Program built = builder.build(context);
    std::vector programs{built, builder.build(context),
                         Program::builder().binary(built.binary()).device(devices[1]).build(context)};
    if (devices[1].supports_linking()) {
        programs.push_back(Program::link({builder.compile(context)}));
    }
    for (const Program& program : programs) {
        CHECK(program.context() == context);
        CHECK(program.devices() == std::vector{devices[1]});
        const Kernel count = Kernel::builder().program(program).name("k").arg(data).for_each(1).build();
        CHECK(count.work_group_info().max_size != 0);
        count.cmd().queue(data.default_queue()).enq();
        CHECK_FAILS(count.cmd().queue(on(devices[0])).enq(), "not built for device");
    }
    CHECK(data.read_at(0) == static_cast<int>(programs.size()));
    CHECK(common_program(context).devices() == devices);
    CHECK_FAILS(builder.build(Context::builder().device(devices[0]).build()), "not in this context");
}

TEST_CASE("a context takes properties") {
    const Device device = Device::select();
    const auto platform = reinterpret_cast<cl_context_properties>(device.platform().handle());
    const auto builder = Context::builder()
                             .device(device)
                             .property(CL_CONTEXT_PLATFORM, 0)
                             .property(CL_CONTEXT_PLATFORM, platform);
    CHECK(builder.build().device() == device);
    if (!has_fault(Backend::oclgrind, "takes any context property")) {
        CHECK_FAILS(ContextBuilder(builder).property(0x7777, 1).build(), "clCreateContext");
    }
    CHECK_FAILS(ContextBuilder(builder).property(CL_CONTEXT_PLATFORM, 1).build(), "not the platform");
    CHECK_FAILS(ContextBuilder(builder).property(0, 0).build(), "0 is not the name");
}

} // namespace oclpp::test
