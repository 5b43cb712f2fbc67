#include "../support/support.hpp"
#include "second.hpp"

#include <oclpp/offload.hpp>

namespace oclpp::test {
namespace {

using offload::Bundle;
using offload::Form;

std::filesystem::path built(const char* name) {
    return std::filesystem::path(variable("OCLPP_TEST_BUNDLES")) / name;
}

Bundle from(const std::string& bytes) {
    return Bundle(std::as_bytes(std::span(bytes)));
}

Context new_context() {
    return Context::builder().device(Device::select()).build();
}

TEST_CASE_FIXTURE(OnQueue, "a bundle has exactly the instances in use, and all plain kernels") {
    CHECK(second_bundle().instances() == std::vector<std::string>{"scale<int, 3>"});
    const auto values = buffer({0});
    offload::bundle().kernel("never_named", queue).cmd().args(values).for_each(1).enq();
    CHECK(values.read_vec() == Ints{100});
    CHECK(offload::bundle().kernel(" scale<int,3>", queue).name() == "scale");
    CHECK_FAILS(offload::bundle().kernel("scale<int, 5>", queue), "no instance scale<int, 5>",
                "it has scale<char, 3>, scale<float, 4>", "bundle_test.cpp");
    CHECK_FAILS(second_bundle().kernel("other", queue), "it has scale<int, 3>");
    for (const char* malformed :
         {"", "scale<", "scale<>", "scale<int,>", "scale<int, 03>", "scale<a b>", "3d"}) {
        CHECK_FAILS(second_bundle().kernel(malformed, queue), "is not an instance");
    }
    CHECK_FAILS(Bundle().instances(), "Bundle", "empty");
    CHECK_FAILS(offload::kernel<"add">(Queue()), "Queue", "empty");
}

TEST_CASE("an instance is built once for each context, which it does not keep alive") {
    Context context = new_context();
    const Bundle bundle = second_bundle();
    std::array<cl_program, 8> seen{};
    {
        std::vector<Thread> threads;
        threads.reserve(seen.size());
        for (cl_program& program : seen) {
            threads.emplace_back(
                [&] { program = bundle.kernel("scale<int, 3>", context).program().handle(); });
        }
    }
    CHECK(std::ranges::count(seen, bundle.kernel("scale<int, 3>", context).program().handle()) == 8);
    CHECK(bundle.kernel("scale<int, 3>", new_context()).program().handle() != seen[0]);

    cl_context raw = context.handle();
    clRetainContext(raw);
    context = {};
    CHECK(eventually([&] {
        cl_uint count = 0;
        clGetContextInfo(raw, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
        return count == 1;
    }));
    clReleaseContext(raw);
}

TEST_CASE_FIXTURE(OnQueue, "strict mode takes binaries alone") {
    const Bundle source_only = Bundle::open(built("second.bundle"));
    source_only.set_strict();
    CHECK_FAILS_AS(Unsupported, source_only.kernel("scale<int, 3>", queue), "scale<int, 3>: strict mode",
                   "--device", queue.device().name());
    source_only.set_strict(false);
    CHECK(source_only.form("scale<int, 3>", context) == Form::source);

    const Bundle with_binaries = Bundle::open(built("first.bundle"));
    if (!skipped(!has(read_whole(built("first.bundle")), queue.device().driver_version() + " of "),
                 "the driver that the tests were built with")) {
        with_binaries.set_strict();
        CHECK(with_binaries.is_strict());
        CHECK(with_binaries.form("add", context) == Form::binary);
    }
}

TEST_CASE("a damaged bundle is refused") {
    const std::string whole = read_whole(built("second.bundle"));
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] ^= 4;
        CHECK_FAILS(from(changed), "an offload bundle");
        CHECK_FAILS(from(whole.substr(0, at)), "an offload bundle");
    }
    std::string later = whole;
    later[8] = 2;
    CHECK_FAILS(from(later), "format version 2", "reads up to 1");
    const TempFolder folder;
    CHECK_FAILS(Bundle::open(folder.write("cut.bundle", whole.substr(0, 99))), "cut.bundle", "is damaged");
    CHECK_FAILS(Bundle::open(folder.path / "none"), "cannot read");
}

TEST_CASE_FIXTURE(OnQueue, "a stored bundle of format version 1 opens whole") {
    const Bundle bundle =
        Bundle::open(std::filesystem::path(variable("OCLPP_TEST_STORED")) / "version1.bundle");
    CHECK(bundle.instances() == std::vector<std::string>{"add", "never_named", "scale<int, -7>"});
    const auto values = buffer({0, 1});
    bundle.kernel("never_named", queue).cmd().args(values).for_each(1).enq();
    bundle.kernel("scale<int, -7>", queue).cmd().args(values).for_each(2).enq();
    CHECK(values.read_vec() == Ints{-2, -6});
}

} // namespace
} // namespace oclpp::test
