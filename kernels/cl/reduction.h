// How two results of type R become one. KIND is the number of a Fold of algorithms.hpp.
// FLOATING says whether an element can be NaN.
#pragma once

#define SUM 0
#define MINIMUM 1
#define ARGMIN 3

// RESULT_OF is the result for the one element at `i`. The host gives the identity as a Start, since rusticl takes no struct by value.
// If no element beats it, they all equal it, and then position 0 is right.
#if KIND >= ARGMIN
typedef struct {
    ulong position;
    T value;
} Located;
#define RESULT_OF(element, i) (Located){i, element}
#define Start T
#else
#define RESULT_OF(element, i) (element)
#define Start R
#endif

#if FLOATING
#define IS_NAN(value) ((value) != (value))
#else
#define IS_NAN(value) false
#endif

static R combine(R a, R b) {
#if KIND >= ARGMIN
    // A NaN beats any number, and of equals the first wins.
    const bool a_is_nan = IS_NAN(a.value);
    const bool b_is_nan = IS_NAN(b.value);
    const bool beats = (KIND == ARGMIN ? b.value < a.value : b.value > a.value) | (b_is_nan & !a_is_nan);
    const bool takes_b = beats | (((a.value == b.value) | (a_is_nan & b_is_nan)) & (b.position < a.position));
    return (Located){takes_b ? b.position : a.position, takes_b ? b.value : a.value};
#elif KIND == SUM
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
