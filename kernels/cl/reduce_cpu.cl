// Reduces elements of type T to a result of type R: each work-item a stretch, and then one all their results.
#pragma oclpp generic(T, R, KIND, FLOATING)

#include "input.h"
#include "reduction.h"

// Results that don't depend on each other, which the compiler keeps in vector registers.
#define LANES 32

kernel void reduce_parts_cpu(global R* parts, INPUT_PARAMETERS, ulong n, R identity) {
    const ulong stretch = (n / LANES / get_global_size(0) + 1) * LANES;
    const ulong end = min(n, (get_global_id(0) + 1) * stretch);
    ulong i = get_global_id(0) * stretch;

    R lanes[LANES];
    for (uint lane = 0; lane < LANES; ++lane) {
        lanes[lane] = identity;
    }
    for (; i + LANES <= end; i += LANES) {
        for (uint lane = 0; lane < LANES; ++lane) {
            lanes[lane] = combine(lanes[lane], RESULT_OF(INPUT(i + lane), i + lane));
        }
    }
    R result = identity;
    for (; i < end; ++i) {
        result = combine(result, RESULT_OF(INPUT(i), i));
    }
    for (uint lane = 0; lane < LANES; ++lane) {
        result = combine(result, lanes[lane]);
    }
    parts[get_global_id(0)] = result;
}

kernel void reduce_finish_cpu(global R* result, global const R* parts, uint count, R identity) {
    R all = identity;
    for (uint i = 0; i < count; ++i) {
        all = combine(all, parts[i]);
    }
    *result = all;
}
