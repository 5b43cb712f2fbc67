// OpenCL C's built-in functions in expressions, against the host's arithmetic.
#include "algorithms_fixture.hpp"

#include <cmath>
#include <numbers>

namespace oclpp::test {

using namespace kernels;

namespace {

template <class T>
struct Call {
    std::string text;
    Expr<T> expression;
    double expected;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): it makes a row of a table
#define CALL(expression, expected) {#expression, expression, expected}

struct OnBuiltIns : OnAlgorithms {
    /// Each position of one kernel makes one of the calls.
    template <class T>
    void check_calls(const std::vector<Call<T>>& calls, double tolerance) const {
        Expr<T> all = T{0};
        for (std::uint64_t index = 0; index < calls.size(); ++index) {
            all = where(position() == index, calls[index].expression, all);
        }
        const std::vector<T> values = values_of(all, calls.size());
        for (std::size_t index = 0; index < calls.size(); ++index) {
            CAPTURE(calls[index].text);
            CHECK(std::abs(values[index] - calls[index].expected) <= tolerance);
        }
    }
};

} // namespace

TEST_CASE_FIXTURE(OnBuiltIns, "the built-in functions of floats give what the host computes") {
    constexpr double pi = std::numbers::pi;
    constexpr double u = 0.375;
    constexpr double v = 2.5;
    const Expr<float> x = 0.375F;
    const Expr<float> y = 2.5F;
    // clang-format off
    check_calls<float>({
        CALL(sqrt(x), std::sqrt(u)), CALL(rsqrt(x), 1 / std::sqrt(u)), CALL(cbrt(x), std::cbrt(u)),
        CALL(exp(x), std::exp(u)), CALL(exp2(x), std::exp2(u)), CALL(exp10(x), std::pow(10, u)), CALL(expm1(x), std::expm1(u)),
        CALL(log(x), std::log(u)), CALL(log2(x), std::log2(u)), CALL(log10(x), std::log10(u)), CALL(log1p(x), std::log1p(u)),
        CALL(sin(x), std::sin(u)), CALL(cos(x), std::cos(u)), CALL(tan(x), std::tan(u)),
        CALL(sinpi(x), std::sin(pi * u)), CALL(cospi(x), std::cos(pi * u)), CALL(tanpi(x), std::tan(pi * u)),
        CALL(asin(x), std::asin(u)), CALL(acos(x), std::acos(u)), CALL(atan(x), std::atan(u)),
        CALL(asinpi(x), std::asin(u) / pi), CALL(acospi(x), std::acos(u) / pi), CALL(atanpi(x), std::atan(u) / pi),
        CALL(sinh(x), std::sinh(u)), CALL(cosh(x), std::cosh(u)), CALL(tanh(x), std::tanh(u)),
        CALL(asinh(x), std::asinh(u)), CALL(acosh(y), std::acosh(v)), CALL(atanh(x), std::atanh(u)),
        CALL(erf(x), std::erf(u)), CALL(erfc(x), std::erfc(u)),
        CALL(tgamma(y), std::tgamma(v)), CALL(lgamma(y), std::log(std::tgamma(v))),
        CALL(floor(-y), -3), CALL(ceil(y), 3), CALL(trunc(-y), -2), CALL(round(y), 3), CALL(rint(y), 2), CALL(logb(x), -2),
        CALL(fabs(-y), v), CALL(sign(-y), -1), CALL(degrees(x), u * 180 / pi), CALL(radians(y), v * pi / 180),
        CALL(pow(y, x), std::pow(v, u)), CALL(powr(x, y), std::pow(u, v)), CALL(hypot(x, y), std::hypot(u, v)),
        CALL(atan2(x, y), std::atan2(u, v)), CALL(atan2pi(x, y), std::atan2(u, v) / pi),
        CALL(fmod(y, x), 0.25), CALL(remainder(y, x), -0.125), CALL(fmin(x, -y), -v), CALL(fmax(x, -y), u),
        CALL(minmag(x, -y), u), CALL(maxmag(x, -y), -v), CALL(fdim(y, x), v - u), CALL(copysign(x, -y), -u),
        CALL((nextafter(y, x) - y) * 0x1p22F, -1), CALL(step(x, y), 1),
        CALL(fma(x, y, 1), (u * v) + 1), CALL(mad(x, 2, y), (u * 2) + v), CALL(mix(1, y, x), 1 + ((v - 1) * u)),
        CALL(smoothstep(0, 1, x), u * u * (3 - (2 * u))), CALL(length(-y), v), CALL(distance(x, y), v - u), CALL(normalize(-y), -1),
    }, 2e-5);
    // clang-format on
}

TEST_CASE_FIXTURE(OnBuiltIns, "the built-in functions of integers give what the host computes") {
    const Expr<uchar> x = uchar{200};
    const Expr<uchar> y = uchar{101};
    // clang-format off
    check_calls<uchar>({
        CALL(clz(y), 1), CALL(popcount(y), 4), CALL(add_sat(x, y), 255), CALL(sub_sat(y, x), 0),
        CALL(hadd(x, y), 150), CALL(rhadd(x, y), 151), CALL(mul_hi(x, y), 78), CALL(rotate(x, 1), 145),
        CALL(mad_hi(x, y, 2), 80), CALL(mad_sat(x, 2, y), 255), CALL(bitselect(x, y, 0x0F), 0xC5),
    }, 0);
    // clang-format on
}

#undef CALL

} // namespace oclpp::test
