// A scan in three launches, as in scan_gpu.cl, with one work-item for each tile of TILE_LEN elements.

#include "combine.h"
#include "input.h"
#include "store_past_cache.h"
#include "vector_of.h"

#define T8 VECTOR_OF(T, 8)
#define INPUT_EIGHT(i) (T8)(INPUT(i), INPUT(i + 1), INPUT(i + 2), INPUT(i + 3), INPUT(i + 4), INPUT(i + 5), INPUT(i + 6), INPUT(i + 7))

kernel void sum_tiles(global T* sums, INPUT_PARAMETERS, ulong n) {
    const ulong end = min(n, (ulong)(get_global_id(0) + 1) * TILE_LEN);
    ulong i = get_global_id(0) * TILE_LEN;
    T sum = IDENTITY;
#if COMBINE_ADDS
    T8 lanes = 0;
    for (; i + 16 <= end; i += 16) {
        lanes += INPUT_EIGHT(i) + INPUT_EIGHT(i + 8);
    }
    sum = lanes.s0 + lanes.s1 + lanes.s2 + lanes.s3 + lanes.s4 + lanes.s5 + lanes.s6 + lanes.s7;
#endif
    for (; i < end; ++i) {
        sum = COMBINE(sum, INPUT(i));
    }
    sums[get_global_id(0)] = sum;
}

// One work-item replaces the tiles' sums by their carries. It adds them in blocks, so that floats lose fewer digits.
kernel void find_carries(global T* sums, ulong tiles) {
    T before_block = IDENTITY;
    for (ulong block = 0; block < tiles; block += 256) {
        T sum = IDENTITY;
        for (ulong tile = block; tile < min(block + 256, tiles); ++tile) {
            const T own = sums[tile];
            sums[tile] = COMBINE(before_block, sum);
            sum = COMBINE(sum, own);
        }
        before_block = COMBINE(before_block, sum);
    }
}

// `carries` may be null if there is only one tile.
kernel void scan_tiles(OUTPUT_PARAMETERS, INPUT_PARAMETERS, ulong n, global const T* carries, uint exclusive) {
    const ulong end = min(n, (ulong)(get_global_id(0) + 1) * TILE_LEN);
    ulong i = get_global_id(0) * TILE_LEN;
    // Kept apart from the tile's own sum, whose small terms a large floating-point carry would swallow.
    const T carry = i == 0 ? IDENTITY : carries[get_global_id(0)];
    T sum = IDENTITY;

#if COMBINE_ADDS && OUTPUT_IS_PLAIN
    const T zero = 0;
    // In place, the memory has been fetched anyway.
    const bool past_cache = !INPUT_IS(y) && suits_store_past_cache(y, n * sizeof(T));
    for (; i + 8 <= end; i += 8) {
        T8 v = INPUT_EIGHT(i);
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
#endif
    for (; i < end; ++i) {
        const T before = sum;
        sum = COMBINE(sum, INPUT(i));
        OUTPUT(i, SCANNED(carry, before, sum));
    }
}
