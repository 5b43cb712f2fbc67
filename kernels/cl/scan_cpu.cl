// The same steps as in scan_gpu.cl, with one work-item for each tile of TILE_LEN elements.
#pragma oclpp generic(T, TILE_LEN)

#include "store_past_cache.h"
#include "vector_of.h"

#define T8 VECTOR_OF(T, 8)

kernel void sum_tiles_cpu(global T* sums, global const T* x, ulong n) {
    const ulong end = min(n, (ulong)(get_global_id(0) + 1) * TILE_LEN);
    ulong i = get_global_id(0) * TILE_LEN;
    T8 lanes = 0;
    for (; i + 16 <= end; i += 16) {
        lanes += vload8(0, x + i) + vload8(1, x + i);
    }
    T sum = lanes.s0 + lanes.s1 + lanes.s2 + lanes.s3 + lanes.s4 + lanes.s5 + lanes.s6 + lanes.s7;
    for (; i < end; ++i) {
        sum += x[i];
    }
    sums[get_global_id(0)] = sum;
}

// `carries` may be null if there is only one tile.
kernel void scan_tiles_cpu(global T* y, global const T* x, ulong n, global const T* carries, uint exclusive) {
    const ulong end = min(n, (ulong)(get_global_id(0) + 1) * TILE_LEN);
    ulong i = get_global_id(0) * TILE_LEN;
    // Kept apart from the tile's own sum, whose small terms a large floating-point carry would swallow.
    const T carry = i == 0 ? 0 : carries[get_global_id(0)];
    const T zero = 0;
    // In place, the memory has been fetched anyway.
    const bool past_cache = y != x && suits_store_past_cache(y, n * sizeof(T));

    T sum = 0;
    for (; i + 8 <= end; i += 8) {
        T8 v = vload8(0, x + i);
        v += (T8)(zero, v.s012, zero, v.s456);
        v += (T8)(zero, zero, v.s01, zero, zero, v.s45);
        v += (T8)(zero, zero, zero, zero, v.s3333);
        const T8 within = exclusive ? (T8)(zero, v.s012, v.s3456) : v;
        const T8 sums = carry + (sum + within);
        if (past_cache) {
            STORE_PAST_CACHE(sums, (global T8*)(y + i));
        } else {
            vstore8(sums, 0, y + i);
        }
        sum += v.s7;
    }
    FINISH_STORES();
    for (; i < end; ++i) {
        const T before = sum;
        sum += x[i];
        y[i] = carry + (exclusive ? before : sum);
    }
}
