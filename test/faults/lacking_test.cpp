// Runs on the driver that does nothing: an OpenCL 1.2 device with no optional feature, and null for every
// function that the library has no business calling on it.
#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "what a device lacks is Unsupported, naming the feature and the device") {
    const Device device = queue.device();
    REQUIRE(device.name() == "null");
    CHECK_FALSE(device.supports_svm());
    CHECK_FALSE(device.supports_il());
    CHECK(supported_formats(context).empty());

    CHECK_FAILS_AS(Unsupported, Image<R8Unorm>::builder().queue(queue).dims(1).build(),
                   "device 'null' has no images");
    CHECK_FAILS_AS(Unsupported, Sampler::builder().context(context).build(),
                   "device 'null' has no images or samplers");
    CHECK_FAILS_AS(Unsupported, SvmBuffer<int>::builder().queue(queue).len(1).build(),
                   "device 'null' has no shared virtual memory");
    CHECK_FAILS_AS(Unsupported, SvmAllocator<int>(context, SvmGrain::fine), "of grain fine");
    CHECK_FAILS_AS(Unsupported, device.partition_equally(1), "device 'null' has no sub-devices");
    CHECK_FAILS_AS(Unsupported, device.partition_by_counts({1}), "by counts");
    CHECK_FAILS_AS(Unsupported, Program::builder().src("").compile(context), "device 'null' has no linker");

    const Kernel k = kernel_of("");
    float somewhere = 0;
    CHECK_FAILS_AS(Unsupported, k.set_arg(0, unchecked(svm_pointer(&somewhere))), "shared virtual memory");
    CHECK(k.clone().signature() == k.signature());
}

} // namespace oclpp::test
