#include "support/support.hpp"

#include <oclpp/offload.hpp>

namespace oclpp::test {
namespace {

using offload::Launch;
using offload::Mode;
using offload::Recorder;

TEST_CASE("modes compare and print") {
    CHECK(offload::mode == Mode::test);
    CHECK(Mode::host_metadata < Mode::host);
    CHECK(printed(Mode::host_metadata) + printed(Mode::device) + printed(Mode::host) + printed(Mode::test) ==
          "host metadatadevicehosttest");
}

TEST_CASE_FIXTURE(OnQueue, "a launch is recorded, and not run") {
    const auto y = buffer(Floats{1, 2, 3});
    const Recorder recorder;
    const auto kernel = offload::kernel<"axpy", float4, offload::constant<-16>>(queue);
    kernel.cmd()
        .args(y, 2.5, 7U, float4{1, 2, 3, 4}, Local<int>(5), nullptr)
        .groups({2, 3})
        .local_work_size({4, 1})
        .enq();
    CHECK(y.read_vec() == Floats{1, 2, 3});

    REQUIRE(recorder.launches().size() == 1);
    const Launch launch = recorder.launches().front();
    CHECK(printed(launch) == "axpy<float4, -16>(Buffer<float> of 3 elements, double 2.5, uint 7, float4, "
                             "Local<int> of 5 elements, nullptr), groups 2x3, local_work_size 4x1");
    CHECK(launch.kernel == "axpy");
    CHECK(launch.queue == queue);
    CHECK(launch.for_each.rank() == 0);
    CHECK(launch.arg(0) == y);
    CHECK(launch.arg(0) != buffer(Floats{1, 2, 3}));
    CHECK(launch.arg(0).buffer<float>().read_vec(queue) == Floats{1, 2, 3});
    CHECK(launch.arg(1).value<double>() == 2.5);
    CHECK(launch.arg(1) != 2.5F);
    CHECK(launch.arg(2) == 7L);
    CHECK(launch.arg(2) != 8);
    CHECK(launch.arg(3) == float4{1, 2, 3, 4});
    CHECK(launch.arg(3) != float4{1, 2, 3, 5});
    CHECK(launch.arg(4) == Local<int>(5));
    CHECK(launch.arg(5) == nullptr);
    CHECK_FAILS(launch.arg(1).value<float>(), "is double, not float");
    CHECK_FAILS(launch.arg(0).buffer<int>(), "is Buffer<float>, not Buffer<int>");
    CHECK_FAILS(launch.arg("a"), "no argument by the name 'a'", "double 2.5");
}

TEST_CASE_FIXTURE(OnQueue, "bound and named arguments are recorded as they are at enq") {
    Recorder recorder;
    const Kernel kernel = offload::kernel<"k">(queue);
    kernel.set_arg(0, buffer({1}));
    kernel.set_arg("a", 1);
    const Chain chain =
        Chain()
            .then(kernel.cmd().for_each(9))
            .then(kernel.cmd().arg("a", 5).arg(1, 6).global_work_size(2).global_work_offset(3));
    kernel.set_arg("a", 2);
    const Kernel copy = kernel.clone();
    kernel.unset_arg(0);
    chain.enq();
    copy.cmd().for_each(1).enq();
    const std::vector<Launch> launches = recorder.launches();
    REQUIRE(launches.size() == 3);
    CHECK(printed(launches[0]) == "k(a = int 2), for_each 9");
    CHECK(printed(launches[1]) == "k(int 6, a = int 5), global_work_size 2, global_work_offset 3");
    CHECK(printed(launches[2]) == "k(Buffer<int> of 1 element, a = int 2), for_each 1");
    CHECK(launches[1].arg("a") == 5);
    CHECK(kernel.work_group_info().max_size == queue.device().max_work_group_size());
    recorder.clear();
    CHECK(recorder.launches().empty());
}

TEST_CASE_FIXTURE(OnQueue, "default work sizes are recorded, also those of a clone") {
    const Recorder recorder;
    const Kernel kernel = offload::kernel<"k">(queue);
    kernel.set_default_groups(3).set_default_local_work_size(2);
    kernel.enq();
    kernel.clone().cmd().groups(5).enq();
    CHECK(printed(recorder.launches().at(0)) == "k(), groups 3, local_work_size 2");
    CHECK(printed(recorder.launches().at(1)) == "k(), groups 5, local_work_size 2");
}

TEST_CASE_FIXTURE(OnQueue, "recorded launches wait, fail and give events as real ones do") {
    const Recorder recorder;
    const auto kernel = offload::kernel<"k">(queue);
    const UserEvent gate(context);
    const UserEvent broken(context);
    const Event done;
    kernel.cmd().args(1).for_each(1).ewait(gate).enew(done).enq();
    Future<void> lost = kernel.cmd().args(2).for_each(1).ewait(broken).enq_async();
    CHECK(recorder.launches().empty());
    gate.complete();
    broken.fail();
    done.wait();
    CHECK_THROWS_AS(lost.get(), Error);
    REQUIRE(recorder.launches().size() == 1);
    CHECK(recorder.launches()[0].arg(0) == 1);
}

TEST_CASE_FIXTURE(OnQueue, "test mode refuses what is wrong whatever the signature") {
    const Recorder recorder;
    const auto kernel = offload::kernel<"k">(queue);
    CHECK_FAILS(kernel.cmd().args(1).enq(), "no work size");
    CHECK_FAILS(kernel.cmd().for_each(4).local_work_size(2).enq(), "for_each runs independent items");
    CHECK_FAILS(kernel.cmd().args(Local<int>(4)).for_each(4).enq(), "cannot have local memory");
    CHECK_FAILS(kernel.cmd().global_work_size(10).local_work_size(3).enq(), "not a multiple");
    CHECK_FAILS(kernel.cmd().args(1, Buffer<int>()).for_each(1).enq(), "argument 1", "empty handle");
    CHECK_FAILS(kernel.set_arg("x", Buffer<int>()), "'x'", "empty handle");
    CHECK_FAILS(kernel.program().binary(), "CL_INVALID_PROGRAM");
    CHECK(recorder.launches().empty());
}

} // namespace
} // namespace oclpp::test
