// Runs on the driver that does nothing, so that every allocation counted is the library's.
#include "support/support.hpp"

#include <cstdlib>

namespace {

std::atomic<std::size_t> allocations = 0;

} // namespace

void* operator new(std::size_t size) {
    ++allocations;
    return std::malloc(size);
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "launches allocate nothing") {
    const Kernel k = kernel_of("kernel void k() {}");
    const std::array data{Buffer<float>::with_capacity(queue, 1), Buffer<float>::with_capacity(queue, 1)};
    const Kernel bound = Kernel::builder()
                             .program(k.program())
                             .name("k")
                             .queue(queue)
                             .args(data[0], data[1], data[1])
                             .for_each(1000)
                             .build();
    const auto launch = [&] {
        for (std::size_t i = 0; i < 100; ++i) {
            k.cmd().args(data[0], data[1], data[1], static_cast<float>(i)).global_work_size(64).enq();
            bound.set_arg("f", static_cast<float>(i));
            bound.enq();
        }
        for (std::size_t i = 0; i < 100; ++i) {
            k.cmd().args(data[i % 2], data[1], data[1], 1.0F).for_each(1000 + i).enq();
        }
    };
    launch();
    CHECK(allocations.exchange(0) != 0);
    const std::size_t before = allocations;
    launch();
    const std::size_t after = allocations;
    CHECK(after == before);
}

} // namespace oclpp::test
