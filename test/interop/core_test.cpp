// Built twice: with CLHPP's exceptions on and at its 3.0 target, and with them off at 1.2.
#include <oclpp/core.hpp>

#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "every object goes to CLHPP and back") {
    const Kernel add = kernel("add");
    const auto data = buffer({1});
    const UserEvent gate(context);
    const Event done;
    data.fill(2).enew(done).enq();
    CHECK(from_core<Platform>(as_core(context.platform())) == context.platform());
    CHECK(from_core<Device>(as_core(queue.device())) == queue.device());
    CHECK(from_core<Context>(as_core(context)) == context);
    CHECK(from_core<Queue>(as_core(queue)) == queue);
    CHECK(from_core<Stream>(as_core(Stream(queue))) == queue);
    CHECK(from_core<Buffer<int>>(as_core(data)) == data);
    CHECK(from_core<Program>(as_core(add.program())) == add.program());
    CHECK(from_core<Kernel>(as_core(add)) == add);
    CHECK(from_core<Event>(as_core(done)) == done);
    CHECK(from_core<UserEvent>(as_core(gate)) == gate);
    CHECK(from_core<EventList>(as_core(EventList{done})) == EventList{done});
    CHECK(as_core(gate).setStatus(CL_COMPLETE) == CL_SUCCESS);
    CHECK(gate.is_complete());
}

TEST_CASE_FIXTURE(OnQueue, "objects outlive the side that made them") {
    const cl::Buffer raw = as_core(buffer({1, 2}));
    Ints out(2);
    CHECK(as_core(queue).enqueueReadBuffer(raw, CL_TRUE, 0, 8, out.data()) == CL_SUCCESS);
    CHECK(out == Ints{1, 2});
    const auto wrapped = from_core<Buffer<int>>(
        cl::Buffer(as_core(context), cl_mem_flags{CL_MEM_COPY_HOST_PTR}, std::size_t{8}, out.data()));
    CHECK(wrapped.read_vec(queue) == Ints{1, 2});
    CHECK_FAILS(from_core<Buffer<int4>>(raw), "no whole number");
}

TEST_CASE_FIXTURE(OnQueue, "images and samplers go to CLHPP and back") {
    const auto image = Image<R32Float>::builder().queue(queue).dims({3, 2}).build();
    CHECK(from_core<Image<R32Float>>(as_core<cl::Image2D>(image)) == image);
    CHECK(as_core(image)() == image.handle());
    CHECK(image.info<CL_IMAGE_HEIGHT>() == 2);
    CHECK(image.info<CL_MEM_TYPE>() == CL_MEM_OBJECT_IMAGE2D);
    CHECK_FAILS(as_core<cl::Image3D>(image), "an image2d, not an image3d");
    const Sampler sampler = Sampler::builder().context(context).build();
    CHECK(from_core<Sampler>(as_core(sampler)) == sampler);
    CHECK(sampler.info<CL_SAMPLER_FILTER_MODE>() == CL_FILTER_NEAREST);
}

TEST_CASE_FIXTURE(OnQueue, "info answers any query, and fails with Error") {
    const Device device = queue.device();
    CHECK(info<CL_DEVICE_MAX_COMPUTE_UNITS>(device) == device.compute_units());
    CHECK(device.info<CL_DEVICE_NAME>() == device.name());
    CHECK(device.platform().info<CL_PLATFORM_NAME>() == device.platform().name());
    CHECK(buffer({1, 2}).info<CL_MEM_SIZE>() == 8);
    const Kernel add = kernel("add");
    CHECK(add.info<CL_KERNEL_NUM_ARGS>() == 2);
    CHECK(info<CL_KERNEL_WORK_GROUP_SIZE>(add, device) >= 1);
    CHECK(info<CL_PROGRAM_BUILD_STATUS>(add.program(), device) == CL_BUILD_SUCCESS);
    CHECK_FAILS(info<CL_KERNEL_ARG_NAME>(add, 9), "failed with CL_");
    if (!has_fault(Backend::rusticl, "gives constants for profiling times")) {
        CHECK_FAILS(info<CL_PROFILING_COMMAND_END>(Stream(queue).record()),
                    "CL_PROFILING_INFO_NOT_AVAILABLE");
    }
}

} // namespace oclpp::test
