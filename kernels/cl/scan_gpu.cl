// A scan with a group for each tile. A tile waits in local memory, where a multiprocessor has room for twice as many as in
// its registers. Each work-item has PACKS neighbouring packs of it: an odd number, so that work-items use different banks.
//
// A tile's carry is the sum of all earlier tiles. WINDOW tiles make a block, and the carry is that of the block plus the sum
// of the block's earlier tiles. There are two ways to get it, which combine the same values in the same order:
//
// - With LOOKS_BACK, one launch reads the input once. Each group posts its sum on a board, and waits for the posts it needs.
// - Otherwise `sum_tiles` reads the input, `find_carries` scans those sums, and `scan_tiles` reads the input again.

#include "group_scan.h"
#include "input.h"
#include "pack.h"

#define TILE_LEN (GROUP * PACKS * PACK_LEN)

// Elements from `n` on are the identity.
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
        for (uint start = id; start < TILE_LEN; start += GROUP * PACKS) {
            T loaded[PACKS];
#pragma unroll
            for (uint i = 0; i < PACKS; ++i) {
                loaded[i] = start + i * GROUP < count ? INPUT(first + start + i * GROUP) : IDENTITY;
            }
#pragma unroll
            for (uint i = 0; i < PACKS; ++i) {
                ((local T*)packs)[start + i * GROUP] = loaded[i];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void store_tile(OUTPUT_PARAMETERS, INPUT_PARAMETERS, local const PackVector* packs, ulong first, ulong n) {
    const uint id = get_local_id(0);
    const uint count = min(n - first, (ulong)TILE_LEN);
    barrier(CLK_LOCAL_MEM_FENCE);
#if OUTPUT_IS_PLAIN
    if (count == TILE_LEN && starts_on_pack(y)) {
#pragma unroll
        for (uint i = 0; i < PACKS; ++i) {
            ((global PackVector*)(y + first))[i * GROUP + id] = packs[i * GROUP + id];
        }
        return;
    }
#endif
#pragma unroll 1
    for (uint start = id; start < count; start += GROUP * PACKS) {
#ifdef KEPT
        // All of a round's loads are under way before its first store.
        KEPT kept[PACKS];
#pragma unroll
        for (uint i = 0; i < PACKS; ++i) {
            kept[i] = SECOND_INPUT(first + min(start + i * GROUP, count - 1));
        }
#endif
#pragma unroll
        for (uint i = 0; i < PACKS; ++i) {
            if (start + i * GROUP < count) {
#ifdef KEPT
                KEEP(first + (start + i * GROUP), ((local const T*)packs)[start + i * GROUP], kept[i]);
#else
                OUTPUT(first + start + i * GROUP, ((local const T*)packs)[start + i * GROUP]);
#endif
            }
        }
    }
}

// Leaves in `starts` what the tile adds up to before each work-item's packs, and gives its whole sum.
INLINE T sum_tile(local const PackVector* packs, local T* starts, local T* runs) {
    const uint id = get_local_id(0);
    T sum = IDENTITY;
#pragma unroll
    for (uint i = 0; i < PACKS; ++i) {
        const Pack pack = {packs[id * PACKS + i]};
#pragma unroll
        for (uint j = 0; j < PACK_LEN; ++j) {
            sum = COMBINE(sum, pack.at[j]);
        }
    }
    starts[PADDED(id)] = sum;
    return group_scan(starts, GROUP, runs);
}

// Turns the work-item's elements into running sums. `sum` is that of the tile's earlier elements.
INLINE void scan_packs(local PackVector* packs, T sum, T carry, bool exclusive) {
#pragma unroll
    for (uint i = 0; i < PACKS; ++i) {
        Pack pack = {packs[get_local_id(0) * PACKS + i]};
#pragma unroll
        for (uint j = 0; j < PACK_LEN; ++j) {
            const T before = sum;
            sum = COMBINE(sum, pack.at[j]);
            pack.at[j] = SCANNED(carry, before, sum);
        }
        packs[get_local_id(0) * PACKS + i] = pack.all;
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sum_tiles(global T* sums, INPUT_PARAMETERS, ulong n) {
    local PackVector packs[GROUP * PACKS];
    local T starts[PADDED(GROUP)];
    local T runs[RAKERS + 1];
    // Going backwards leaves the first tiles in the cache, which is where `scan_tiles` starts.
    const ulong tile = get_num_groups(0) - 1 - get_group_id(0);
    load_tile(packs, INPUT_ARGUMENTS, tile * TILE_LEN, n);
    const T sum = sum_tile(packs, starts, runs);
    if (get_local_id(0) == 0) {
        sums[tile] = sum;
    }
}

#if LOOKS_BACK

#include "scan_board.h"

#else

// One group replaces the tiles' sums by their carries.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void find_carries(global T* sums, ulong tiles) {
    local T window[PADDED(GROUP)];
    local T runs[RAKERS + 1];
    const uint id = get_local_id(0);
    T before_block = IDENTITY;
    for (ulong block = 0; block < tiles; block += WINDOW) {
        const bool has_tile = id < WINDOW && block + id < tiles;
        window[PADDED(id)] = has_tile ? sums[block + id] : IDENTITY;
        const T of_block = group_scan(window, WINDOW, runs);
        if (has_tile) {
            sums[block + id] = COMBINE(before_block, window[PADDED(id)]);
        }
        before_block = COMBINE(before_block, of_block);
    }
}

#endif

// `shared` is the board or the carries. It may be null if there is only one tile.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_tiles(OUTPUT_PARAMETERS, INPUT_PARAMETERS, ulong n, global void* shared, uint exclusive) {
    local PackVector packs[GROUP * PACKS];
    local T starts[PADDED(GROUP)];
    local T runs[RAKERS + 1];
#if LOOKS_BACK
    local uint ticket;
    local T before_block;
    const uint tile = take_ticket(shared, &ticket);
#else
    const size_t tile = get_group_id(0);
#endif
    const ulong first = (ulong)tile * TILE_LEN;

    load_tile(packs, INPUT_ARGUMENTS, first, n);
    const T own_sum = sum_tile(packs, starts, runs);
    const T start = READ_ONCE(starts[PADDED((uint)get_local_id(0))]);
#if LOOKS_BACK
    const T carry = look_back(shared, tile, own_sum, starts, runs, &before_block);
#else
    (void)own_sum;
    const T carry = tile == 0 ? IDENTITY : ((global const T*)shared)[tile];
#endif
    scan_packs(packs, start, carry, exclusive);
    store_tile(OUTPUT_ARGUMENTS, INPUT_ARGUMENTS, packs, first, n);
#if LOOKS_BACK
    clean_board(shared, &ticket);
#endif
}
