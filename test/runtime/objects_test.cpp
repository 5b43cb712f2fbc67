#include "support/support.hpp"

namespace oclpp::test {
namespace {

cl_uint references(cl_context context) {
    cl_uint count = 0;
    clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
}

} // namespace

TEST_CASE("devices are selected by kind, index, address and name") {
    const std::vector<Device> all = Device::list();
    REQUIRE_FALSE(all.empty());
    const Device& first = all.front();
    CHECK(Device::select("0") == first);
    CHECK(Device::select(std::to_string(all.size() - 1)) == all.back());
    CHECK(Device::select(to_string(first.type())).type() == first.type());
    CHECK(Device::select(first.name().substr(1)).name() == first.name());
    const std::vector<Platform> platforms = Platform::list();
    const auto index = std::ranges::find(platforms, first.platform()) - platforms.begin();
    CHECK(Device::select(std::to_string(index) + ":0") == first);
    CHECK_FAILS(Device::select("no such device"), "no device matches 'no such device'", first.name());
    CHECK_FAILS(Device::select("99"), "no device matches");

    const ScopedVariable chosen("OCLPP_DEVICE", "nonsense");
    CHECK_FAILS(Device::select(), "'nonsense' from OCLPP_DEVICE");
}

TEST_CASE("a device tells its properties") {
    const Device device = Device::select();
    CHECK(device.version_at_least(1, 2));
    CHECK_FALSE(device.version_at_least(9, 0));
    CHECK(device.mem_base_addr_align() == 8 * device.mem_base_addr_align_bytes());
    CHECK(device.max_alloc_bytes() <= device.global_mem_bytes());
    CHECK(device.max_work_item_sizes().rank() == 3);
    const std::string extension = device.extensions().at(0);
    CHECK(device.supports(extension));
    CHECK_FALSE(device.supports(extension.substr(0, extension.size() - 1)));
    CHECK(has(printed(device), device.name()));
    CHECK(has(printed(device.platform()), device.platform().name()));
}

TEST_CASE_FIXTURE(OnQueue, "no string from the driver has a zero byte") {
    const Device device = queue.device();
    const Platform platform = device.platform();
    const Kernel k = kernel_of("#warning told\nkernel void k(global int* out) {}");
    std::vector<std::string> texts{device.name(),           device.vendor(), device.version(),
                                   device.driver_version(), platform.name(), platform.vendor(),
                                   platform.version(),      k.name(),        k.signature(),
                                   k.program().build_log()};
    for (const auto& list :
         {device.extensions(), device.il_versions(), platform.extensions(), k.program().kernel_names()}) {
        texts.insert(texts.end(), list.begin(), list.end());
    }
    for (const std::string& text : texts) {
        CHECK_MESSAGE(text.find('\0') == std::string::npos, text);
    }
}

TEST_CASE("adopt takes a reference over, and retain adds one") {
    cl_device_id device = Device::select().handle();
    cl_context raw = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    {
        const Context context = Context::retain(raw);
        CHECK(references(raw) == 2);
        CHECK(context.handle() == raw);
        CHECK(context == Context::retain(raw));
        CHECK(context.device().handle() == device);
    }
    CHECK(references(raw) == 1);
    clRetainContext(raw);
    (void)Context::adopt(raw);
    CHECK(references(raw) == 1);
    clReleaseContext(raw);
    CHECK_FAILS(Context::retain(nullptr), "null handle");
    CHECK_FAILS(Event::adopt(nullptr), "null handle");
    CHECK_FAILS(Buffer<int>::adopt(nullptr), "null handle");
}

TEST_CASE("empty handles say so") {
    CHECK_FAILS(Platform().name(), "Platform is an empty handle");
    CHECK_FAILS(Device().name(), "Device is an empty handle");
    CHECK_FAILS(Context().devices(), "Context is an empty handle");
    CHECK_FAILS(Queue().finish(), "Queue is an empty handle");
    CHECK_FAILS(Program().kernel_names(), "Program is an empty handle");
    CHECK_FAILS(Kernel().enq(), "Kernel is an empty handle");
    CHECK_FAILS(Buffer<int>().read_vec(), "Buffer is an empty handle");
    CHECK_FAILS(Event().wait(), "Event is empty");
    CHECK_FAILS(Queue::builder().build(), ".context(c)");
    CHECK_FAILS(Context::builder().devices({}).build(), "is empty");
    CHECK(printed(Queue()) == "Queue(empty)");
}

TEST_CASE("a context over several devices has a queue on each") {
    const std::vector<Device> devices = Device::select().platform().devices();
    if (skipped(devices.size() < 2, "two devices")) {
        return;
    }
    const Context context = Context::builder().devices(devices).build();
    CHECK(context.devices() == devices);
    const Stream first(context, 0);
    const Stream second(context, 1);
    CHECK(second.device() == devices[1]);
    CHECK(second.device_index() == 1);
    const auto data = Buffer<int>::from_slice(first, Ints(1000, 1));
    const Kernel add = Kernel::builder().program(common_program(context)).name("add").build();
    for (int round = 0; round < 10; ++round) {
        add.cmd().args(data, 1).for_each(1000).queue(round % 2 == 0 ? first : second).enq();
    }
    CHECK(data.read_vec() == Ints(1000, 11));
    const Context narrow = Context::builder().device(devices[0]).build();
    CHECK_FAILS(Queue::builder().context(narrow).device(devices[1]).build(), "not in this context");
}

TEST_CASE("two devices take turns with a buffer, but may work in two of its sub-buffers at once") {
    const std::vector<Device> devices = Device::select().platform().devices();
    if (skipped(devices.size() < 2, "two devices")) {
        return;
    }
    const Context context = Context::builder().devices(devices).build();
    const Stream first(context, 0);
    const Stream second(context, 1);
    const auto data = Buffer<int>::from_slice(first, Ints(2048));
    const UserEvent gate(context);
    data.fill(1).len(1024).ewait(gate).queue(first).enq();
    auto filled = data.fill(2).offset(1024).queue(second).enq_async();
    CHECK_FALSE(filled.wait_for(10ms));
    gate.complete();
    filled.get();

    const auto low = data.create_sub_buffer({}, 0, 1024);
    const auto high = data.create_sub_buffer({}, 1024, 1024);
    const UserEvent later(context);
    low.fill(3).ewait(later).queue(first).enq();
    CHECK(high.fill(4).queue(second).enq_async().wait_for(60s));
    later.complete();
    CHECK(data.read_vec()[1023] == 3);
    CHECK(data.read_vec()[1024] == 4);
}

TEST_CASE_FIXTURE(OnQueue, "a queue that is dropped right after a launch loses no work") {
    const auto data = Buffer<int>::builder().context(context).copy_host_slice(Ints(4096, 1)).build();
    const Kernel add = Kernel::builder().program(common_program()).name("add").build();
    add.cmd().args(data, 2).for_each(4096).queue(queue).enq();
    queue = {};
    CHECK(data.read_vec(make_queue()) == Ints(4096, 3));
}

TEST_CASE("the short way") {
    const auto pq = ProQue::builder()
                        .src("kernel void add(global float* y, float a) { y[get_global_id(0)] += a; }")
                        .dims({8, 4})
                        .build();
    const auto y = pq.create_buffer<float>();
    CHECK(y.read_vec() == Floats(32, 0.0F));
    pq.kernel_builder("add").arg(y).arg(10.0F).global_work_size(32).build().enq();
    CHECK(y.read_vec() == Floats(32, 10.0F));
    CHECK(has(printed(pq), "Program(add), dims 8x4"));
    CHECK(pq == ProQue(pq.queue(), pq.program(), {8, 4}));
    ProQue unsized(pq.queue(), pq.program());
    CHECK_FAILS(unsized.create_buffer<int>(), ".dims(n)");
    unsized.set_dims(5);
    CHECK(unsized.create_buffer<int>().len() == 5);
    CHECK_FAILS(ProQue(pq.queue(), common_program()), "different contexts");
}

} // namespace oclpp::test
