// A scan of unsigned integers that reads its input once, by decoupled look-back. Each group posts the sum of its
// tile on a board, adds up the posts before its own back to the nearest full sum, and posts its own full sum.
//
// A tile waits in local memory, where a multiprocessor has room for twice as many as in its registers. Each
// work-item has PACKS neighbouring packs of it: an odd number, so that work-items use different banks.
#pragma oclpp generic(T, GROUP, PACKS, POST_PITCH, PTX)

#include "group_scan.h"
#include "input.h"
#include "nvidia.h"
#include "scan_pack.h"

#define TILE_LEN (GROUP * PACKS * PACK_LEN)
// How many earlier tiles a group asks about at once.
#define WINDOW 64

// Each word of a post has its state above 32 bits of the sum, so a post needs no fence: it is whole when its
// words agree on the state.
static void post(global ulong* words, uint state, ulong sum) {
    POST64(words, upsample(state, (uint)sum));
    if (sizeof(T) == 8) {
        POST64(words + 1, upsample(state, (uint)(sum >> 32)));
    }
}

// Waits until something is posted, and gives the state.
INLINE uint await_post(global ulong* words, T* sum) {
    ulong low, high;
    do {
        low = PEEK64(words);
        high = sizeof(T) == 8 ? PEEK64(words + 1) : low;
    } while (low >> 32 == NOTHING || low >> 32 != high >> 32);
    *sum = (T)upsample((uint)high, (uint)low);
    return low >> 32;
}

// The sum of the tiles before `tile`. The whole group must call it, with `*nearest_full` at UINT_MAX.
INLINE T look_back(global ulong* posts, uint tile, local uint* nearest_full, local T* window, local T* runs) {
    const uint id = get_local_id(0);
    T carry = 0;
    uint distance = id + 1;
    uint nearest;
    do {
        T sum = 0;
        if (id < WINDOW &&
            (distance > tile || await_post(posts + (ulong)(tile - distance) * POST_PITCH, &sum) == FULL_SUM)) {
            atomic_min(nearest_full, distance);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        nearest = *nearest_full;
        if (id < WINDOW) {
            window[PADDED(id)] = distance <= nearest ? sum : 0;
        }
        carry += group_scan(window, WINDOW, runs);
        distance += WINDOW;
    } while (nearest == UINT_MAX);
    return carry;
}

// Elements from `n` on are zero.
INLINE void load_tile(local PackVector* packs, INPUT_PARAMETERS, ulong first, ulong n) {
    const uint id = get_local_id(0);
    const ulong count = n - first;
    if (count >= TILE_LEN && INPUT_HAS_PACKS) {
#pragma unroll
        for (uint i = 0; i < PACKS; ++i) {
            packs[i * GROUP + id] = INPUT_PACK(first, i * GROUP + id);
        }
    } else {
#pragma unroll 1
        for (uint i = id; i < TILE_LEN; i += GROUP) {
            ((local T*)packs)[i] = i < count ? INPUT(first + i) : 0;
        }
    }
}

INLINE void store_tile(OUTPUT_PARAMETERS, INPUT_PARAMETERS, local const PackVector* packs, ulong first, ulong n) {
    const uint id = get_local_id(0);
    const ulong count = n - first;
#if OUTPUT_IS_PLAIN
    if (count >= TILE_LEN && starts_on_pack(y)) {
#pragma unroll
        for (uint i = 0; i < PACKS; ++i) {
            ((global PackVector*)(y + first))[i * GROUP + id] = packs[i * GROUP + id];
        }
        return;
    }
#endif
#pragma unroll 1
    for (uint i = id; i < min(count, (ulong)TILE_LEN); i += GROUP) {
        OUTPUT(first + i, ((local const T*)packs)[i]);
    }
}

// `board` starts as zeros: POST_PITCH words for the tickets, and then as many for each tile's post.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_nvidia(OUTPUT_PARAMETERS, INPUT_PARAMETERS, ulong n, global ulong* board, uint exclusive) {
    local PackVector packs[GROUP * PACKS];
    local T starts[PADDED(GROUP)];
    local T window[PADDED(WINDOW)];
    local T runs[RAKERS + 1];
    local uint ticket;
    local uint nearest_full;
    const uint id = get_local_id(0);
    global ulong* posts = board + POST_PITCH;

    // The remainder keeps a launch inside its buffers even if the board was not cleared for it.
    const uint tile = take_ticket((global uint*)board, &ticket) % (uint)get_num_groups(0);
    const ulong first = (ulong)tile * TILE_LEN;
    load_tile(packs, INPUT_ARGUMENTS, first, n);
    if (id == 0) {
        nearest_full = UINT_MAX;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    T sum = 0;
#pragma unroll
    for (uint i = 0; i < PACKS; ++i) {
        const Pack pack = {packs[id * PACKS + i]};
        sum += sum_of_pack(&pack);
    }
    starts[PADDED(id)] = sum;
    const T own_sum = group_scan(starts, GROUP, runs);
    if (id == 0) {
        post(posts + (ulong)tile * POST_PITCH, OWN_SUM, own_sum);
    }
    const T carry = look_back(posts, tile, &nearest_full, window, runs);
    if (id == 0) {
        post(posts + (ulong)tile * POST_PITCH, FULL_SUM, carry + own_sum);
    }

    sum = starts[PADDED(id)];
#pragma unroll
    for (uint i = 0; i < PACKS; ++i) {
        Pack pack = {packs[id * PACKS + i]};
        sum = scan_pack(&pack, sum, carry, exclusive);
        packs[id * PACKS + i] = pack.all;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    store_tile(OUTPUT_ARGUMENTS, INPUT_ARGUMENTS, packs, first, n);
}
