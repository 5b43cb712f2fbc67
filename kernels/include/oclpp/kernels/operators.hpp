#pragma once

// The operators and OpenCL C's built-in functions, on expressions. All operands have one type; one of them is
// an Expr, and the others may be host values.

#include <oclpp/kernels/expression.hpp>

namespace oclpp::kernels {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
#define OCLPP_ONE(Kind, Result, name, pattern)                                                               \
    template <Kind T>                                                                                        \
    Expr<Result> name(const Expr<T>& a) {                                                                    \
        return detail::applied<Result>(pattern, {a.term});                                                   \
    }

#define OCLPP_TWO(Kind, Result, name, pattern)                                                               \
    template <Kind T>                                                                                        \
    Expr<Result> name(const Expr<T>& a, detail::Operand<T> b) {                                              \
        return detail::applied<Result>(pattern, {a.term, b.term()});                                         \
    }                                                                                                        \
    template <Kind T>                                                                                        \
    Expr<Result> name(detail::HostValue<T> a, const Expr<T>& b) {                                            \
        return detail::applied<Result>(pattern, {a.term(), b.term});                                         \
    }

#define OCLPP_OF_ONE(Kind, name) OCLPP_ONE(Kind, T, name, #name "($0)")
#define OCLPP_OF_TWO(Kind, name) OCLPP_TWO(Kind, T, name, #name "($0, $1)")
#define OCLPP_OF_THREE(Kind, name)                                                                           \
    template <Kind T>                                                                                        \
    Expr<T> name(const Expr<T>& a, detail::Operand<T> b, detail::Operand<T> c) {                             \
        return detail::applied<T>(#name "($0, $1, $2)", {a.term, b.term(), c.term()});                       \
    }                                                                                                        \
    template <Kind T>                                                                                        \
    Expr<T> name(detail::HostValue<T> a, const Expr<T>& b, detail::Operand<T> c) {                           \
        return detail::applied<T>(#name "($0, $1, $2)", {a.term(), b.term, c.term()});                       \
    }                                                                                                        \
    template <Kind T>                                                                                        \
    Expr<T> name(detail::HostValue<T> a, detail::HostValue<T> b, const Expr<T>& c) {                         \
        return detail::applied<T>(#name "($0, $1, $2)", {a.term(), b.term(), c.term});                       \
    }

// clang-format off
OCLPP_ONE(Arithmetic, T, operator+, "$0")
OCLPP_ONE(Arithmetic, T, operator-, "-$0")
OCLPP_TWO(Arithmetic, T, operator+, "$0 + $1")
OCLPP_TWO(Arithmetic, T, operator-, "$0 - $1")
OCLPP_TWO(Arithmetic, T, operator*, "$0 * $1")
// An integer that is divided by zero gives 0, so that `where` can guard a division.
OCLPP_TWO(Arithmetic, T, operator/, (Floating<T> ? "$0 / $1" : "$1 == ($T)0 ? ($T)0 : $0 / ($1 == ($T)0 ? ($T)1 : $1)"))
OCLPP_TWO(Integral, T, operator%, "$0 % ($1 == ($T)0 ? ($T)1 : $1)")
OCLPP_ONE(Integral, T, operator~, "~$0")
OCLPP_TWO(Integral, T, operator&, "$0 & $1")
OCLPP_TWO(Integral, T, operator|, "$0 | $1")
OCLPP_TWO(Integral, T, operator^, "$0 ^ $1")
OCLPP_TWO(Integral, T, operator<<, "$0 << $1")
OCLPP_TWO(Integral, T, operator>>, "$0 >> $1")

OCLPP_TWO(Number, bool, operator==, "$0 == $1")
OCLPP_TWO(Number, bool, operator!=, "$0 != $1")
OCLPP_TWO(Number, bool, operator<, "$0 < $1")
OCLPP_TWO(Number, bool, operator<=, "$0 <= $1")
OCLPP_TWO(Number, bool, operator>, "$0 > $1")
OCLPP_TWO(Number, bool, operator>=, "$0 >= $1")
OCLPP_ONE(std::floating_point, bool, isnan, "isnan($0)")
OCLPP_ONE(std::floating_point, bool, isinf, "isinf($0)")
OCLPP_ONE(std::floating_point, bool, isfinite, "isfinite($0)")
OCLPP_ONE(std::floating_point, bool, isnormal, "isnormal($0)")
OCLPP_ONE(std::floating_point, bool, signbit, "signbit($0)")

// The parentheses keep the macros of <windows.h> away.
OCLPP_TWO(Arithmetic, T, (min), "min($0, $1)")
OCLPP_TWO(Arithmetic, T, (max), "max($0, $1)")
OCLPP_ONE(Arithmetic, T, abs, (Floating<T> ? "fabs($0)" : "as_$T(abs($0))"))
OCLPP_OF_THREE(Arithmetic, clamp)

OCLPP_OF_ONE(Floating, sqrt) OCLPP_OF_ONE(Floating, rsqrt) OCLPP_OF_ONE(Floating, cbrt)
OCLPP_OF_ONE(Floating, exp) OCLPP_OF_ONE(Floating, exp2) OCLPP_OF_ONE(Floating, exp10) OCLPP_OF_ONE(Floating, expm1)
OCLPP_OF_ONE(Floating, log) OCLPP_OF_ONE(Floating, log2) OCLPP_OF_ONE(Floating, log10) OCLPP_OF_ONE(Floating, log1p)
OCLPP_OF_ONE(Floating, sin) OCLPP_OF_ONE(Floating, cos) OCLPP_OF_ONE(Floating, tan)
OCLPP_OF_ONE(Floating, sinpi) OCLPP_OF_ONE(Floating, cospi) OCLPP_OF_ONE(Floating, tanpi)
OCLPP_OF_ONE(Floating, asin) OCLPP_OF_ONE(Floating, acos) OCLPP_OF_ONE(Floating, atan)
OCLPP_OF_ONE(Floating, asinpi) OCLPP_OF_ONE(Floating, acospi) OCLPP_OF_ONE(Floating, atanpi)
OCLPP_OF_ONE(Floating, sinh) OCLPP_OF_ONE(Floating, cosh) OCLPP_OF_ONE(Floating, tanh)
OCLPP_OF_ONE(Floating, asinh) OCLPP_OF_ONE(Floating, acosh) OCLPP_OF_ONE(Floating, atanh)
OCLPP_OF_ONE(Floating, erf) OCLPP_OF_ONE(Floating, erfc) OCLPP_OF_ONE(Floating, tgamma) OCLPP_OF_ONE(Floating, lgamma)
OCLPP_OF_ONE(Floating, floor) OCLPP_OF_ONE(Floating, ceil) OCLPP_OF_ONE(Floating, trunc)
OCLPP_OF_ONE(Floating, round) OCLPP_OF_ONE(Floating, rint) OCLPP_OF_ONE(Floating, logb)
OCLPP_OF_ONE(Floating, fabs) OCLPP_OF_ONE(Floating, sign) OCLPP_OF_ONE(Floating, degrees) OCLPP_OF_ONE(Floating, radians)
OCLPP_OF_TWO(Floating, pow) OCLPP_OF_TWO(Floating, powr) OCLPP_OF_TWO(Floating, hypot)
OCLPP_OF_TWO(Floating, atan2) OCLPP_OF_TWO(Floating, atan2pi) OCLPP_OF_TWO(Floating, fmod) OCLPP_OF_TWO(Floating, remainder)
OCLPP_OF_TWO(Floating, fmin) OCLPP_OF_TWO(Floating, fmax) OCLPP_OF_TWO(Floating, minmag) OCLPP_OF_TWO(Floating, maxmag)
OCLPP_OF_TWO(Floating, fdim) OCLPP_OF_TWO(Floating, copysign) OCLPP_OF_TWO(Floating, nextafter) OCLPP_OF_TWO(Floating, step)
OCLPP_OF_THREE(Floating, fma) OCLPP_OF_THREE(Floating, mad) OCLPP_OF_THREE(Floating, mix) OCLPP_OF_THREE(Floating, smoothstep)

OCLPP_OF_ONE(Integral, clz) OCLPP_OF_ONE(Integral, popcount)
OCLPP_OF_TWO(Integral, add_sat) OCLPP_OF_TWO(Integral, sub_sat) OCLPP_OF_TWO(Integral, hadd) OCLPP_OF_TWO(Integral, rhadd)
OCLPP_OF_TWO(Integral, mul_hi) OCLPP_OF_TWO(Integral, rotate)
OCLPP_OF_THREE(Integral, mad_hi) OCLPP_OF_THREE(Integral, mad_sat) OCLPP_OF_THREE(Arithmetic, bitselect)

/// What the geometric functions take: a float or a double, or a vector of up to four.
template <class T>
concept Geometric = Floating<T> && element_type<T>().width <= 4;
template <class T>
concept Spatial = Geometric<T> && element_type<T>().width >= 3;

OCLPP_ONE(Geometric, detail::Part<T>, length, "length($0)")
OCLPP_TWO(Geometric, detail::Part<T>, dot, "dot($0, $1)")
OCLPP_TWO(Geometric, detail::Part<T>, distance, "distance($0, $1)")
OCLPP_OF_ONE(Geometric, normalize)
OCLPP_OF_TWO(Spatial, cross)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#undef OCLPP_ONE
#undef OCLPP_TWO
#undef OCLPP_OF_ONE
#undef OCLPP_OF_TWO
#undef OCLPP_OF_THREE

inline Expr<bool> operator!(const Expr<bool>& a) {
    return detail::applied<bool>("!$0", {a.term});
}
inline Expr<bool> operator&&(const Expr<bool>& a, const Expr<bool>& b) {
    return where(a, b, a);
}
inline Expr<bool> operator||(const Expr<bool>& a, const Expr<bool>& b) {
    return where(a, a, b);
}

} // namespace oclpp::kernels
