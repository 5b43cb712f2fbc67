// A scan that reads its input twice, with a group for each tile. The host has the tiles summed, scans those
// sums, and then has each tile scanned from its carry. In each of a tile's ROWS rows a work-item has one pack.
#pragma oclpp generic(T, GROUP, ROWS)

#include "group_scan.h"
#include "input.h"
#include "scan_pack.h"

#define TILE_PACKS (ROWS * GROUP)
#define TILE_LEN (TILE_PACKS * PACK_LEN)

// Reads the work-item's packs of the tile that starts at `first`. Elements from `n` on are the identity.
INLINE void load_tile(Pack* packs, INPUT_PARAMETERS, ulong first, ulong n) {
    const uint id = get_local_id(0);
    const ulong count = n - first;
    if (count >= TILE_LEN && INPUT_HAS_PACKS) {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row) {
            packs[row].all = INPUT_PACK(first, row * GROUP + id);
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ROWS * PACK_LEN; ++i) {
            const uint index = (i / PACK_LEN * GROUP + id) * PACK_LEN + i % PACK_LEN;
            packs[i / PACK_LEN].at[i % PACK_LEN] = index < count ? INPUT(first + index) : IDENTITY;
        }
    }
}

INLINE void store_tile(OUTPUT_PARAMETERS, INPUT_PARAMETERS, const Pack* packs, ulong first, ulong n) {
    const uint id = get_local_id(0);
    const ulong count = n - first;
#if OUTPUT_IS_PLAIN
    if (count >= TILE_LEN && starts_on_pack(y)) {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row) {
            ((global PackVector*)(y + first))[row * GROUP + id] = packs[row].all;
        }
        return;
    }
#endif
#pragma unroll
    for (uint i = 0; i < ROWS * PACK_LEN; ++i) {
        const uint index = (i / PACK_LEN * GROUP + id) * PACK_LEN + i % PACK_LEN;
        if (index < count) {
            OUTPUT(first + index, packs[i / PACK_LEN].at[i % PACK_LEN]);
        }
    }
}

// Leaves in `starts` what the tile adds up to before each pack, and gives its whole sum.
INLINE T find_starts(local T* starts, const Pack* packs, local T* runs) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        starts[PADDED(row * GROUP + (uint)get_local_id(0))] = sum_of_pack(&packs[row]);
    }
    return group_scan(starts, TILE_PACKS, runs);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sum_tiles_gpu(global T* sums, INPUT_PARAMETERS, ulong n) {
    local T values[PADDED(COMBINE_ADDS ? GROUP : TILE_PACKS)];
    local T runs[RAKERS + 1];
    const uint id = get_local_id(0);
    // Going backwards leaves the first tiles in the cache, which is where the next kernel starts.
    const ulong tile = get_num_groups(0) - 1 - get_group_id(0);

    Pack packs[ROWS];
    load_tile(packs, INPUT_ARGUMENTS, tile * TILE_LEN, n);
#if COMBINE_ADDS
    T own = 0;
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        own += sum_of_pack(&packs[row]);
    }
    values[PADDED(id)] = own;
    const T sum = group_scan(values, GROUP, runs);
#else
    const T sum = find_starts(values, packs, runs);
#endif
    if (id == 0) {
        sums[tile] = sum;
    }
}

// `carries` may be null if there is only one tile.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_tiles_gpu(OUTPUT_PARAMETERS, INPUT_PARAMETERS, ulong n, global const T* carries, uint exclusive) {
    local T starts[PADDED(TILE_PACKS)];
    local T runs[RAKERS + 1];
    const ulong first = get_group_id(0) * TILE_LEN;
    const T carry = first == 0 ? IDENTITY : carries[get_group_id(0)];

    Pack packs[ROWS];
    load_tile(packs, INPUT_ARGUMENTS, first, n);
    find_starts(starts, packs, runs);
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        scan_pack(&packs[row], starts[PADDED(row * GROUP + (uint)get_local_id(0))], carry, exclusive);
    }
    store_tile(OUTPUT_ARGUMENTS, INPUT_ARGUMENTS, packs, first, n);
}
