#include "faults/each_call.hpp"
#include "support/vulkan_device.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnVulkan, "Vulkan buffers") {
    const auto input = vulkan_buffer({1, 2});
    const auto output = vulkan_buffer({0, 0});
    fail_each_call([&] {
        write(output.buffer, {0, 0});
        const Queue own =
            Queue::builder().context(Context::builder().device(connection->opencl_device()).build()).build();
        const auto from = connection->buffer<int>(own, MemFlags::read_only, input);
        const auto to = connection->buffer<int>(own, {}, {output.buffer, output.create_info});
        {
            const auto held = vulkan::acquire(own, from, to);
            from.copy(to).enq();
        }
        return contents(output) == Ints{1, 2};
    });
}

TEST_CASE_FIXTURE(OnVulkan, "an acquire that fails before its semaphore is waited for can be made again") {
    const auto description = vulkan_buffer({7, 8});
    const auto data = wrap(description);
    fault_layer::fail("clEnqueueWaitSemaphoresKHR");
    CHECK_FAILS(data.vulkan_acquire().enq(), "vulkan_acquire", "CL_OUT_OF_HOST_MEMORY");
    write(description.buffer, {9, 10});
    must(vkQueueWaitIdle(vk.queue));
    const auto held = vulkan::acquire(queue, data);
    CHECK(data.read_vec() == Ints{9, 10});
}

} // namespace oclpp::test
