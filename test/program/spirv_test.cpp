// Runs a module that the build made of spirv_kernels.cl. The whole program is skipped without one, or on a
// device that takes no SPIR-V.
#include "support/support.hpp"

namespace oclpp::test {
namespace {

struct WithModule : OnQueue {
    [[nodiscard]] bool lacking() const {
        return all_skipped(module.empty(), "clang and llvm-spirv") ||
               all_skipped(!queue.device().supports_il(), "SPIR-V");
    }
    [[nodiscard]] Kernel named(const Program& program, std::string_view name) const {
        return Kernel::builder().program(program).name(name).queue(queue).build();
    }

    std::string file = variable("OCLPP_TEST_SPIRV");
    std::string module = file.empty() ? "" : read_whole(file);
};

} // namespace

TEST_CASE_FIXTURE(WithModule,
                  "a SPIR-V kernel runs, also from the other byte order, the cache and a saved binary") {
    if (lacking()) {
        return;
    }
    const TempFolder folder;
    const ScopedVariable cache("OCLPP_CACHE_DIR", folder.path.string());
    std::string swapped = module;
    for (auto word = swapped.begin(); word != swapped.end(); word += 4) {
        std::reverse(word, word + 4);
    }
    const Program first = Program::builder().il_file(file).build(context);
    const Program second = Program::builder().il(swapped).build(context);
    CHECK(second.from_cache());
    const auto data = buffer<uint>({1, 2, 3});
    for (const Program& program : {first, second, Program::builder().binary(first.binary()).build(context)}) {
        named(program, "scale").cmd().args(data, 2U).for_each(3).enq();
    }
    CHECK(data.read_vec() == std::vector<uint>{8, 16, 24});
    if (const Kernel scale = named(first, "scale"); scale.params().at(1).checked() == Checked::nothing) {
        CHECK_FAILS_AS(Unsupported, scale.set_arg("factor", 2U), "no signature");
    }
    CHECK_FAILS_AS(Unsupported, check_layout<int>(first, "int"), "source");
}

TEST_CASE_FIXTURE(WithModule, "SPIR-V has no signs, so an integer parameter takes either") {
    if (lacking()) {
        return;
    }
    const Program built = Program::builder().il(module).build(context);
    const auto data = buffer({1, -2});
    for (const Program& program : {built, Program::builder().binary(built.binary()).build(context)}) {
        const Kernel shift = named(program, "shift");
        shift.cmd().args(data, -3).for_each(2).enq();
        shift.cmd().args(data.as<uint>(), 1U).for_each(2).enq();
        if (shift.params().at(1).checked() != Checked::nothing) {
            CHECK_FAILS_AS(ArgError, shift.set_arg(0, buffer(Floats{1})), "got Buffer<float>");
        }
    }
    CHECK(data.read_vec() == Ints{-3, -6});
}

TEST_CASE_FIXTURE(WithModule, "specialisation constants have their defaults until they are set") {
    if (lacking()) {
        return;
    }
    const auto whole = buffer<std::int64_t>({0, 0, 0});
    const auto fraction = buffer(Floats{0});
    auto builder = Program::builder().il(module);
    named(builder.build(context), "constants").cmd().args(whole, fraction).for_each(1).enq();
    CHECK(whole.read_vec() == std::vector<std::int64_t>{10, 20, 0});
    CHECK(fraction.read_vec() == Floats{0.5});

    builder.spec_constant(1, 5)
        .spec_constant(1, std::int64_t{-7})
        .spec_constant(2, -1)
        .spec_constant(3, true)
        .spec_constant(4, -2.25F);
    named(builder.build(context), "constants").cmd().args(whole, fraction).for_each(1).enq();
    CHECK(whole.read_vec() == std::vector<std::int64_t>{-7, -1, 1});
    CHECK(fraction.read_vec() == Floats{-2.25});
    CHECK_FAILS(builder.spec_constant(4, 1.0).build(context),
                "a float of 32 bits, but got a float of 64 bits");
}

TEST_CASE_FIXTURE(WithModule, "SPIR-V links with source") {
    if (lacking()) {
        return;
    }
    const auto caller = Program::builder()
                            .src("int triple(int x);\nkernel void k(global int* a) { *a = triple(*a); }")
                            .compile(context);
    const auto data = buffer({5});
    named(Program::link({caller, Program::builder().il(module).compile(context)}), "k")
        .cmd()
        .args(data)
        .for_each(1)
        .enq();
    CHECK(data.read_vec() == Ints{15});
}

} // namespace oclpp::test
