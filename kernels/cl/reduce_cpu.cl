// Reduces elements of type T to a result of type R: each work-item a stretch, and then one all their results.
// Within a stretch it counts in the type Lane, which may be narrower than R.

#include "input.h"
#include "reduction.h"

// Results that don't depend on each other, which the compiler keeps in vector registers.
#define LANES 32

kernel void reduce_parts(global R* parts, INPUT_PARAMETERS, ulong n, Start start) {
    const R identity = RESULT_OF(start, 0);
    const ulong stretch = (n / LANES / get_global_size(0) + 1) * LANES;
    const ulong end = min(n, (get_global_id(0) + 1) * stretch);
    ulong i = get_global_id(0) * stretch;

    R result = identity;
#if KIND >= ARGMIN
    // Few elements beat the best so far, and vectors can tell that none of some does.
    for (; i + LANES <= end; i += LANES) {
        uint may_win = 0;
        for (uint lane = 0; lane < LANES; ++lane) {
            const T value = INPUT(i + lane);
            may_win |= !(KIND == ARGMIN ? value >= result.value : value <= result.value);
        }
        for (uint lane = 0; may_win != 0 && lane < LANES; ++lane) {
            result = combine(result, RESULT_OF(INPUT(i + lane), i + lane));
        }
    }
#else
    Lane lanes[LANES];
    for (uint lane = 0; lane < LANES; ++lane) {
        lanes[lane] = identity;
    }
    for (; i + LANES <= end; i += LANES) {
        for (uint lane = 0; lane < LANES; ++lane) {
            lanes[lane] = combine(lanes[lane], INPUT(i + lane));
        }
    }
#endif
    for (; i < end; ++i) {
        result = combine(result, RESULT_OF(INPUT(i), i));
    }
#if KIND < ARGMIN
    for (uint lane = 0; lane < LANES; ++lane) {
        result = combine(result, lanes[lane]);
    }
#endif
    parts[get_global_id(0)] = result;
}

kernel void reduce_finish(global R* result, global const R* parts, uint count, Start start) {
    const R identity = RESULT_OF(start, 0);
    R all = identity;
    for (uint i = 0; i < count; ++i) {
        all = combine(all, parts[i]);
    }
    *result = all;
}
