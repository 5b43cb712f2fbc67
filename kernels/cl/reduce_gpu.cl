// Reduces elements of type T to a result of type R: each group its share, and then one all their results.
// GROUP is a power of two, and each work-item has LOADS packs on their way from memory at a time.

#include "inline.h"
#include "input.h"
#include "pack.h"
#include "reduction.h"

// Combines one value from each work-item of the group. The first work-item gets the result.
INLINE R reduce_group(R own, local R* values) {
    const uint id = get_local_id(0);
    values[id] = own;
    for (uint rest = GROUP / 2; rest > 0; rest /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < rest) {
            values[id] = combine(values[id], values[id + rest]);
        }
    }
    return values[id];
}

// The work-item's share of the elements.
INLINE R reduce_own(INPUT_PARAMETERS, ulong n, R identity) {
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
    return own;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce_parts(global R* parts, INPUT_PARAMETERS, ulong n, Start start) {
    local R values[GROUP];
    const R part = reduce_group(reduce_own(INPUT_ARGUMENTS, n, RESULT_OF(start, 0)), values);
    if (get_local_id(0) == 0) {
        parts[get_group_id(0)] = part;
    }
}

#if AT_ONCE

#include "nvidia.h"

#define WORDS ((sizeof(R) + 7) / 8)
typedef union {
    R part;
    ulong words[WORDS];
} Post;

// Both steps in one launch: the group that ends last combines the parts. `board` starts and ends as zeros; it has a word for
// a counter, and then the parts.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce_at_once(global R* result, INPUT_PARAMETERS, ulong n, Start start, global ulong* board) {
    local R values[GROUP];
    local uint earlier;
    const uint id = get_local_id(0);
    const uint count = get_num_groups(0);
    global ulong* posts = board + 1;
    Post post = {.words = {0}};
    post.part = reduce_group(reduce_own(INPUT_ARGUMENTS, n, RESULT_OF(start, 0)), values);
    if (id == 0) {
        for (uint word = 0; word < WORDS; ++word) {
            POST64(posts + get_group_id(0) * WORDS + word, post.words[word]);
        }
        device_fence();
    }
    if (!is_last_group((global uint*)board, &earlier)) {
        return;
    }
    device_fence();
    R own = RESULT_OF(start, 0);
#pragma unroll 4
    for (uint i = id; i < count; i += GROUP) {
        for (uint word = 0; word < WORDS; ++word) {
            post.words[word] = PEEK64(posts + i * WORDS + word);
        }
        own = combine(own, post.part);
    }
    own = reduce_group(own, values);
    for (uint i = id; i < count * WORDS; i += GROUP) {
        POST64(posts + i, 0);
    }
    if (id == 0) {
        *result = own;
    }
}

#else

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduce_finish(global R* result, global const R* parts, uint count, Start start) {
    local R values[GROUP];
    const R identity = RESULT_OF(start, 0);
    R own = identity;
    for (uint i = get_local_id(0); i < count; i += GROUP) {
        own = combine(own, parts[i]);
    }
    own = reduce_group(own, values);
    if (get_local_id(0) == 0) {
        *result = own;
    }
}

#endif
