// Reduces elements of type T to a result of type R: each group its share, and then one all their results.
// GROUP is a power of two, and each work-item has LOADS packs on their way from memory at a time.

#include "inline.h"
#include "input.h"
#include "pack.h"
#include "reduction.h"

// Combines one value from each work-item of the group into `*result`.
INLINE void reduce_group(global R* result, R own, local R* values) {
    const uint id = get_local_id(0);
    values[id] = own;
    for (uint rest = GROUP / 2; rest > 0; rest /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < rest) {
            values[id] = combine(values[id], values[id + rest]);
        }
    }
    if (id == 0) {
        *result = values[0];
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce_parts(global R* parts, INPUT_PARAMETERS, ulong n, Start start) {
    local R values[GROUP];
    const R identity = RESULT_OF(start, 0);
    const ulong tile_len = GROUP * LOADS * PACK_LEN;
    const ulong whole_tiles = INPUT_HAS_PACKS ? n / tile_len : 0;

    R own = identity;
    for (ulong tile = get_group_id(0); tile < whole_tiles; tile += get_num_groups(0)) {
        const ulong first = tile * tile_len + get_local_id(0) * PACK_LEN;
        Pack packs[LOADS];
#pragma unroll
        for (uint load = 0; load < LOADS; ++load) {
            packs[load].all = INPUT_PACK(first, load * GROUP);
        }
        // Adding up the tile's part first loses fewer digits than adding each element to a large total.
        R part = identity;
#pragma unroll
        for (uint i = 0; i < LOADS * PACK_LEN; ++i) {
            const uint load = i / PACK_LEN;
            part = combine(part, RESULT_OF(packs[load].at[i % PACK_LEN], first + load * GROUP * PACK_LEN + i % PACK_LEN));
        }
        own = combine(own, part);
    }
    for (ulong i = whole_tiles * tile_len + get_global_id(0); i < n; i += get_global_size(0)) {
        own = combine(own, RESULT_OF(INPUT(i), i));
    }
    reduce_group(parts + get_group_id(0), own, values);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce_finish(global R* result, global const R* parts, uint count, Start start) {
    local R values[GROUP];
    const R identity = RESULT_OF(start, 0);
    R own = identity;
    for (uint i = get_local_id(0); i < count; i += GROUP) {
        own = combine(own, parts[i]);
    }
    reduce_group(result, own, values);
}
