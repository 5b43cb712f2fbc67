#include "bugs.cl.hpp"
#include "checks/fixture.hpp"

#include <cmath>
#include <map>

namespace oclpp::test {

TEST_CASE_FIXTURE(OnChecked, "checked mode finds 18 of 22 realistic bugs, each with its element") {
    const std::map<std::string, std::string> expected{
        {"no_guard", "argument 0 'y': it wrote element 1000 of a buffer of length 1000, past the end"},
        {"guard_off_by_one", "it wrote element 1000 of a buffer of length 1000"},
        {"shift_left", "it wrote element -1 of a buffer of length 1000, before the start"},
        {"reversed", "it wrote element 1000 of a buffer of length 1000"},
        {"scaled_past_the_end", "it wrote element 1000 of a buffer of length 1000"},
        {"vector_tail", "it wrote element 1000 of a buffer of length 1000"},
        {"wrong_pitch", "it wrote element 1000 of a buffer of length 1000"},
        {"bin_of_the_maximum", "it wrote element 1000 of a buffer of length 1000"},
        {"bytes_for_elements", "it wrote element 1000 of a buffer of length 1000"},
        {"skips_the_last",
         "this read takes element 999 of a buffer of length 1000, which nothing has written"},
        {"skips_the_border", "this read takes element 0 of a buffer of length 1000"},
        {"local_for_global_id", "this read takes element 32 of a buffer of length 1000"},
        {"drops_the_remainder", "this read takes element 960 of a buffer of length 1000"},
        {"input_as_scratch", "constness: kernel 'input_as_scratch', argument 1 'x': it changed element 0 of "
                             "a buffer of length 1000"},
        {"divides_by_zero", "nan: kernel 'divides_by_zero', argument 0 'y': it made a NaN or an infinity in "
                            "element 0 of a buffer of length 1000"},
        {"root_of_a_negative", "an infinity in element 0 of"},
        {"exponential_overflows", "an infinity in element 89 of"},
        {"reads_past_the_end", "an infinity in element 999 of"}};
    const Program program = Program::builder().src(embedded::bugs_cl).build(context);
    CHECK(program.kernel_names().size() == 23);
    for (const std::string& name : program.kernel_names()) {
        CAPTURE(name);
        const std::string found = findings([&] {
            const Buffer<float> y = unwritten(1000);
            const Kernel k = Kernel::builder().program(program).name(name).queue(queue).build();
            k.cmd().args(y, buffer(iota<float>(1000)), 1000).groups(32).local_work_size(32).enq();
            (void)y.read_vec();
        });
        if (expected.contains(name)) {
            check_parts(found, {expected.at(name), "checked_test.cpp"});
        } else {
            CHECK_MESSAGE(found.empty(), found);
        }
    }
}

TEST_CASE_FIXTURE(OnChecked, "a finding is a KernelFault with the line of the enq, before a wait returns") {
    const Buffer<int> x = buffer(Ints(4));
    const Kernel add = kernel("add");
    const UserEvent gate(context);
    const Event done;
    std::vector<std::pair<Checks, unsigned>> seen;
    const ErrorHandler previous = set_error_handler([&](const Error& error) {
        seen.emplace_back(dynamic_cast<const KernelFault&>(error).kind(), error.where().line());
    });
    const Site line = Site::current();
    add.cmd().args(x, 3).for_each(6).ewait(gate).enew(done).enq(line);
    gate.complete();
    done.wait();
    set_error_handler(previous);
    CHECK(seen == decltype(seen){{Checks::bounds, line.line()}});
    CHECK(x.read_vec() == Ints(4, 3));

    const Chain twice = Chain().then(add.cmd().args(x, 1).for_each(4)).then(add.cmd().args(x, 1).for_each(5));
    const std::string found = findings([&] { twice.enq(), twice.enq(), twice.enq(); });
    CHECK(std::ranges::count(found, '\n') == 3);
}

TEST_CASE_FIXTURE(OnChecked, "a write past a sub-buffer is found, and spares its neighbours") {
    const std::size_t len = alignment();
    const Buffer<int> whole = buffer(Ints(3 * len));
    check_parts(
        findings([&] {
            kernel("add").cmd().args(whole.create_sub_buffer({}, len, len), 1).for_each(len + 1).enq();
        }),
        {"bounds: kernel 'add'",
         "element " + std::to_string(len) + " of a buffer of length " + std::to_string(len)});
    Ints expected(3 * len);
    std::fill_n(expected.begin() + static_cast<std::ptrdiff_t>(len), len, 1);
    CHECK(whole.read_vec() == expected);
}

TEST_CASE_FIXTURE(OnChecked, "arguments that overlap still do") {
    const std::size_t len = alignment();
    const Buffer<int> whole = buffer(Ints(2 * len));
    const Kernel k = kernel_of("kernel void k(global int* a, global const volatile int* b, global int* c, "
                               "int n) { a[n] = 5; c[1] = b[0] + 1; }");
    CHECK(findings([&] {
              k.cmd().args(whole, whole.create_sub_buffer({}, len, len), whole, len).for_each(1).enq();
          }).empty());
    CHECK(whole.read_at(1) == 6);
}

TEST_CASE_FIXTURE(OnChecked, "reads of unwritten memory are found, and no others") {
    const Buffer<float> x = unwritten(100);
    const Buffer<float> y = buffer(Floats(100));
    const Kernel take = kernel_of("kernel void k(global float* y, global const float* x) { "
                                  "y[get_global_id(0)] = x[get_global_id(0)] > 0; }");
    check_parts(findings([&] { take.cmd().args(y, x).for_each(100).enq(); }),
                {"argument 1 'x': nothing has written this buffer", "of length 100"});
    check_parts(findings([&] { x.copy(y).enq(); }),
                {"uninitialized: this copy takes element 0 of a buffer of length 100"});
    check_parts(findings([&] { CHECK(std::isnan(x.map().read().enq()[7])); }), {"this map takes element 0"});

    CHECK(findings([&] {
              x.fill(1).len(30).enq();
              std::ranges::fill(x.map().offset(30).len(30).enq(), 2.0F);
              y.fill(0).enq();
              take.cmd().args(y, x).for_each(60).enq();
              CHECK(x.read_vec(0, 60).back() == 2);
          }).empty());
    check_parts(findings([&] { take.cmd().args(y, x).for_each(61).enq(); }),
                {"its results depend on memory that nothing has written, which starts at element 60 of a "
                 "buffer of length 100"});
    CHECK(y.read_at(59) == 1);

    const BufferPool pool(queue);
    pool.get<int>(64).fill(1).enq();
    queue.finish();
    check_parts(findings([&] { (void)pool.get<int>(64).read_at(3); }),
                {"element 3 of a buffer of length 64"});
    CHECK(pool.stats().hits == 1);
}

TEST_CASE_FIXTURE(OnChecked, "padding may stay unwritten") {
    const auto points = Buffer<std::byte>::with_capacity(queue, 8 * sizeof(float3));
    const Kernel k = kernel_of("kernel void k(global float3* p) { global float* own = (global float*)(p + "
                               "get_global_id(0)); own[0] = own[1] = own[2] = 1; }");
    CHECK(findings([&] {
              k.cmd().args(points.as<float3>()).for_each(8).enq();
              (void)points.read_vec();
          }).empty());
}

TEST_CASE_FIXTURE(OnChecked, "only the launch that makes a NaN is named") {
    const Buffer<float> x = buffer(Floats{1, 0, 1});
    const Kernel invert =
        kernel_of("kernel void k(global float* x) { x[get_global_id(0)] /= x[get_global_id(0)]; }");
    check_parts(findings([&] { invert.cmd().args(x).for_each(3).enq(); }),
                {"nan: ", "element 1 of a buffer of length 3"});
    CHECK(findings([&] { invert.cmd().args(x).for_each(3).enq(); }).empty());
}

TEST_CASE_FIXTURE(OnChecked, "a change to a buffer that is read-only by its flags is found") {
    const auto x = Buffer<uchar>::builder()
                       .queue(queue)
                       .flags(MemFlags::read_only)
                       .copy_host_slice(std::vector<uchar>(21))
                       .build();
    check_parts(
        findings([&] {
            kernel_of("kernel void k(global uchar* x) { x[19] = 1; }").cmd().args(x).for_each(1).enq();
        }),
        {"constness", "element 19 of a buffer of length 21"});
}

TEST_CASE("the checks come from the builder and the environment") {
    const ScopedVariable some("OCLPP_CHECK", "bounds, NaN");
    CHECK(Context::builder().checks(Checks::constness).build().checks() ==
          (Checks::bounds | Checks::nan | Checks::constness));
    CHECK(to_string(parse_checks("1")) == "bounds,uninitialized,constness,leaks");
    const ScopedVariable wrong("OCLPP_CHECK", "bonds");
    CHECK_FAILS(Context::builder().build(), "OCLPP_CHECK: there is no check 'bonds'");
}

} // namespace oclpp::test
