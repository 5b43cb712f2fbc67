#include "support/support.hpp"

#include <cmath>
#include <complex>
#include <limits>

namespace oclpp::test {

static_assert(sizeof(float3) == sizeof(float4) && !std::same_as<float3, float4>);
static_assert(alignof(double16) == 128 && alignof(uchar2) == 2 && sizeof(half8) == 16);
static_assert(Element<float4> && Element<half> && !Element<bool> && !Element<int*> && !Element<std::string>);
static_assert(element_type<cl_float4>() == element_type<float4>() &&
              element_type<long long>() == element_type<cl_long>());
static_assert(element_type<std::byte>() == element_type<uchar>());

TEST_CASE("vector types index, compare and print") {
    int3 v{1, 2, 3};
    v[2] = 7;
    CHECK(v == int3{1, 2, 7});
    CHECK(v.z == 7);
    CHECK(printed(uchar4{1, 2, 3, 200}) == "(1, 2, 3, 200)");
    CHECK(printed(short8{1, 2, 3, 4, 5, 6, 7, 8}) == "(1, 2, 3, 4, 5, 6, 7, 8)");
}

TEST_CASE_FIXTURE(OnQueue, "vector types have the device's size and alignment") {
    const Kernel k = kernel_of(R"(
        #define ROW(T) sizeof(T), __alignof__(T)
        kernel void k(global int* out) {
            int all[] = {ROW(char2), ROW(uchar3), ROW(short4), ROW(int3), ROW(float8), ROW(ulong16)};
            for (int i = 0; i < 12; ++i) out[i] = all[i];
        })");
    const auto out = buffer(Ints(12));
    k.cmd().args(out).global_work_size(1).enq();
    Ints expected{sizeof(char2),  alignof(char2),  sizeof(uchar3),  alignof(uchar3),
                  sizeof(short4), alignof(short4), sizeof(int3),    alignof(int3),
                  sizeof(float8), alignof(float8), sizeof(ulong16), alignof(ulong16)};
#ifdef __aarch64__
    if (has_fault(Backend::pocl, "aligns no vector to more than 16 bytes on aarch64")) {
        expected[9] = expected[11] = 16;
    }
#endif
    CHECK(out.read_vec() == expected);
}

TEST_CASE_FIXTURE(OnQueue, "half converts as the device does") {
    const Floats values{0.0F, 1.0F, -2.5F, 0.1F, 65504.0F, 1e6F, 2049.0F};
    const auto halves = Buffer<half>::with_capacity(queue, values.size());
    kernel_of("kernel void k(global half* to, global const float* from) {"
              " vstore_half_rte(from[get_global_id(0)], get_global_id(0), to); }")
        .cmd()
        .args(halves, buffer(values))
        .for_each(values.size())
        .enq();
    const std::vector<half> stored = halves.read_vec();
    for (std::size_t i = 0; i < values.size(); ++i) {
        CHECK(stored[i].bits == half(values[i]).bits);
    }
    CHECK(static_cast<float>(half(-2.5F)) == -2.5F);
}

TEST_CASE("type names are matched whole") {
    CHECK(ElementType::named("uint16") == element_type<uint16>());
    CHECK(ElementType::named("float3") == element_type<float3>());
    CHECK_FALSE(ElementType::named("float5"));
    CHECK_FALSE(ElementType::named("integer"));
}

TEST_CASE("Dims take integers of any type") {
    const Dims dims{short{2}, 3U, std::size_t{4}};
    CHECK(dims.rank() == 3);
    CHECK(dims.len() == 24);
    CHECK(printed(dims) == "2x3x4");
    CHECK(Dims(4) != Dims(4, 1));
    CHECK(Dims(4, 2) != Dims(4, 1));
    CHECK(Dims().len() == 0);
    CHECK_FAILS(Dims(4, -1), "negative", "-1");
    CHECK_FAILS(Dims(4)[1], "no axis 1");
    CHECK_FAILS(Dims(SIZE_MAX, 2).len(), "overflows");
}

TEST_CASE_FIXTURE(OnQueue, "an error gives its status and the caller's line") {
    const auto data = buffer({1});
    const auto line = Site::current().line() + 2;
    try {
        data.fill(0).len(2).enq();
        FAIL("no error");
    } catch (const Error& error) {
        CHECK(error.status() == CL_INVALID_VALUE);
        CHECK(error.where().line() == line);
        CHECK(std::string(error.what()).ends_with("(types_test.cpp:" + std::to_string(line) + ")"));
    }
    CHECK(status_name(CL_OUT_OF_RESOURCES) == "CL_OUT_OF_RESOURCES");
    CHECK(status_name(-9999) == "status -9999");
}

template <class A, class B>
concept Addable = requires(A a, B b) { a + b; };
static_assert(Addable<float4, double> && !Addable<int4, float> && !Addable<float4, float2> &&
              !Addable<int4, uint4> && !Addable<half2, half2>);
static_assert(2 * float3{1, 2, 3} - float3{1, 1, 1} / 2 == float3{1.5F, 3.5F, 5.5F});
static_assert(ushort2{65535, 2} * ushort2{65535, 3} == ushort2{1, 6} && -char2{1, -2} == char2{-1, 2});

TEST_CASE_FIXTURE(OnQueue, "arithmetic on vectors gives what it gives on the device") {
    const int8 a{7, -7, 100, 0, 1, -1, 12345, 33};
    const int8 b{2, 2, -7, 5, 33, 3, 100, 64};
    const auto out = Buffer<int8>::with_capacity(queue, 3);
    kernel_of("kernel void k(global int8* out, int8 a, int8 b) {"
              " out[0] = (a + b) * 3 - a / b + a % b; out[1] = (~a & b | 8) ^ -b; out[2] = (a << b) >> 1; }")
        .cmd()
        .args(out, a, b)
        .for_each(1)
        .enq();
    int8 shifted = a;
    shifted <<= b;
    shifted >>= 1;
    CHECK(out.read_vec() == std::vector{((a + b) * 3) - (a / b) + (a % b), ((~a & b) | 8) ^ -b, shifted});
}

TEST_CASE_FIXTURE(OnQueue, "std::complex is a vector of two") {
    static_assert(element_type<std::complex<double>>() == element_type<double2>());
    using Complex = std::complex<float>;
    const auto data = buffer(std::vector<Complex>{{1, 2}});
    const Kernel turn =
        kernel_of("kernel void k(global float2* z, float2 w) { *z = (float2)(-z->y, z->x) + w; }");
    turn.cmd().args(data, Complex(10, 20)).for_each(1).enq();
    CHECK(data.read_at(0) == Complex(8, 21));
    CHECK_FAILS_AS(ArgError, turn.cmd().args(data, std::complex<double>()).for_each(1).enq(), "got double2");
}

} // namespace oclpp::test
