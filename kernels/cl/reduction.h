// How two results of type R become one. KIND is a Reduction, and FLOATING says whether R can be NaN.
#pragma once

#define SUM 0
#define MINIMUM 1

static R combine(R a, R b) {
#if KIND == SUM
    return a + b;
#elif FLOATING
    // fmin and fmax would drop a NaN, and pick either zero, so that the result would depend on the order.
    const bool negative = copysign((R)1, a) < 0;
    const bool beats = KIND == MINIMUM ? (a < b) | ((a == b) & negative) : (a > b) | ((a == b) & !negative);
    return (beats | (a != a)) ? a : b;
#else
    return (KIND == MINIMUM ? a < b : a > b) ? a : b;
#endif
}
