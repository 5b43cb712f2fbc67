// A scan that reads its input once, by decoupled look-back. Each group posts the sum of its tile on a board,
// adds up the posts before its own back to the nearest full sum, and posts its own full sum.
#pragma oclpp generic(T, GROUP, ROWS, PTX)

#include "nvidia.h"
#include "scan_tile.h"

// Each word of a post has its state above 32 bits of the sum, so a post needs no fence: it is whole when its
// words agree on the state.
#define POST_WORDS ((sizeof(T) + 3) / 4)

typedef union {
    T sum;
    uint parts[POST_WORDS];
} Split;

static void post(global ulong* posts, uint tile, uint state, T sum) {
    Split split = {.parts = {0}};
    split.sum = sum;
    for (uint i = 0; i < POST_WORDS; ++i) {
        POST64(posts + tile * POST_WORDS + i, upsample(state, split.parts[i]));
    }
}

// Waits until `tile` has posted something, and gives the state.
INLINE uint await_post(global ulong* posts, uint tile, T* sum) {
    ulong first, last;
    do {
        first = PEEK64(posts + tile * POST_WORDS);
        last = POST_WORDS == 1 ? first : PEEK64(posts + tile * POST_WORDS + 1);
    } while (first >> 32 == NOTHING || first >> 32 != last >> 32);
    Split split;
    split.parts[0] = (uint)first;
    split.parts[POST_WORDS - 1] = (uint)last;
    *sum = split.sum;
    return first >> 32;
}

// `board` starts as zeros: a word for the tickets, and then a post for each tile.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_nvidia(global T* y, global const T* x, ulong n, global ulong* board, uint exclusive) {
    local T starts[PADDED(TILE_PACKS)];
    local T window[PADDED(GROUP)];
    local T runs[RAKERS + 1];
    local uint ticket;
    local uint nearest_full;
    const uint id = get_local_id(0);
    global ulong* posts = board + 1;

    // The remainder keeps a launch inside its buffers even if the board was not cleared for it.
    const uint tile = take_ticket((global uint*)board, &ticket) % (uint)get_num_groups(0);
    const ulong first = (ulong)tile * TILE_LEN;

    Pack packs[ROWS];
    load_tile(packs, x + first, n - first);
    const T own_sum = find_starts(starts, packs, runs);
    if (id == 0) {
        post(posts, tile, OWN_SUM, own_sum);
        nearest_full = UINT_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each work-item looks at one earlier tile, so one round nearly always reaches a full sum.
    T carry = 0;
    uint distance = id + 1;
    uint nearest;
    do {
        T sum = 0;
        if (distance > tile || await_post(posts, tile - distance, &sum) == FULL_SUM) {
            atomic_min(&nearest_full, distance);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        nearest = nearest_full;
        window[PADDED(id)] = distance <= nearest ? sum : 0;
        carry += group_scan(window, GROUP, runs);
        distance += GROUP;
    } while (nearest == UINT_MAX);

    if (id == 0) {
        post(posts, tile, FULL_SUM, carry + own_sum);
    }
    scan_packs(packs, starts, carry, exclusive);
    store_tile(y + first, packs, n - first);
}
