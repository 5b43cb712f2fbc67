// These tests count the builds that reach the driver.
#include "faults/replaced.hpp"
#include "program/cache/kept_programs.hpp"

#include <oclpp/kernels/radix_sort.hpp>
#include <oclpp/kernels/reduce.hpp>

namespace oclpp::test {
namespace {

struct Keeping : OnQueue {
    Keeping() : OnQueue{Context::builder().build()} {}

    /// Whether `work` has the driver build anything.
    [[nodiscard]] static bool builds(const Callback<void()>& work) {
        std::atomic<int> count = 0;
        const auto watch = counted(clBuildProgram, count);
        work();
        return count != 0;
    }
    [[nodiscard]] bool builds(const ProgramBuilder& program, int expected) const {
        return builds([&] {
            const auto out = buffer({0});
            const Kernel kernel = kernel_of(program);
            CHECK_FAILS_AS(ArgError, kernel.set_arg("out", 1.0F), "expected global int*");
            kernel.cmd().args(out).for_each(1).enq();
            CHECK(out.read_at(0) == expected);
        });
    }

    TempFolder folder;
    ProgramBuilder unkept = Program::builder().src("kernel void k(global int* out) { *out = VALUE; }");
    ProgramBuilder kept = ProgramBuilder(unkept).keep_in_context();
};

} // namespace

TEST_CASE_FIXTURE(Keeping, "a kept program is built once, and again when anything differs") {
    CHECK(builds(kept.define("VALUE", 1), 1));
    CHECK_FALSE(builds(kept, 1));
    CHECK(builds(unkept.define("VALUE", 1), 1));
    CHECK(builds(kept.define("VALUE", 2), 2));
    CHECK_FALSE(builds(kept.define("VALUE", 1), 1));
    CHECK(builds(ProgramBuilder(kept).option("-cl-mad-enable"), 1));
    CHECK(Keeping().builds(kept, 1));

    const auto in_file = Program::builder().src_file(folder.path / "k.cl").keep_in_context();
    for (const int value : {3, 4}) {
        folder.write("k.cl", "kernel void k(global int* out) { *out = " + std::to_string(value) + "; }");
        CHECK(builds(in_file, value));
        CHECK_FALSE(builds(in_file, value));
    }
}

TEST_CASE_FIXTURE(Keeping, "a program that the driver reads files for is not kept") {
    const auto program = Program::builder()
                             .src("#if __LINE__ < 0\n#define HAS(x) __has_include(x)\n#endif\n"
                                  "kernel void k(global int* out) { *out = 5; }")
                             .keep_in_context();
    CHECK(builds(program, 5));
    CHECK(builds(program, 5));
}

TEST_CASE_FIXTURE(Keeping, "a program is not kept if the driver has refused one of its kernels") {
    kept.define("VALUE", 6).cache(false);
    {
        const Replaced refusing(clCreateKernel, [](cl_program, const char*, cl_int* status) -> cl_kernel {
            *status = CL_INVALID_KERNEL_DEFINITION;
            return nullptr;
        });
        const Program program = kept.build(context);
        CHECK_FAILS(Kernel::builder().program(program).name("k").build(), "cannot be used");
    }
    CHECK(builds(kept, 6));
}

TEST_CASE_FIXTURE(Keeping, "each device of a context has its own kept program") {
    const std::vector<Device> devices = queue.device().platform().devices();
    if (skipped(devices.size() < 2, "two devices")) {
        return;
    }
    const Context both = Context::builder().devices(devices).build();
    const auto built_for = [&](const Device& device) {
        return ProgramBuilder(kept).define("VALUE", 7).device(device).build(both);
    };
    const Program first = built_for(devices[0]);
    const Program second = built_for(devices[1]);
    CHECK(second.devices() == std::vector{devices[1]});
    CHECK(built_for(devices[0]) == first);
    CHECK(built_for(devices[1]) == second);
}

TEST_CASE_FIXTURE(Keeping, "past the limit, the kept program that has been unused for longest goes") {
    using namespace detail;
    const Program real = unkept.define("VALUE", 8).build(context);
    const ProgramState& built = *Internals::state(real);
    const auto unit = [](std::size_t number) {
        return Unit{std::make_shared<const Source>(Source{.text = std::to_string(number)})};
    };
    KeptPrograms programs(*built.context);
    for (std::size_t number = 0; number <= KeptPrograms::limit; ++number) {
        ProgramState another(built.handle, *built.context, built.facts);
        another.recipe.units = {unit(number)};
        programs.add(another);
        CHECK(programs.find(*built.context, unit(0)));
    }
    for (std::size_t number = 0; number <= KeptPrograms::limit; ++number) {
        CHECK(static_cast<bool>(programs.find(*built.context, unit(number))) == (number != 1));
    }
}

TEST_CASE_FIXTURE(Keeping, "a second object of a ready kernel builds nothing") {
    const auto sort_and_sum = [&] {
        const auto keys = buffer({3, -1, 2});
        const kernels::RadixSort sort(queue);
        sort(keys).enq();
        CHECK(keys.read_vec() == Ints{-1, 2, 3});
        CHECK(kernels::Sum<int>(queue).of(keys) == 4);
    };
    CHECK(builds(sort_and_sum));
    CHECK_FALSE(builds(sort_and_sum));
}

} // namespace oclpp::test
