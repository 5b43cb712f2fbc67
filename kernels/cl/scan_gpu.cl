// A scan that reads its input twice, with a group for each tile. The host has the tiles summed, scans those
// sums, and then has each tile scanned from its carry.
#pragma oclpp generic(T, GROUP, ROWS)

#include "scan_tile.h"

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sum_tiles_gpu(global T* sums, global const T* x, ulong n) {
    local T values[PADDED(GROUP)];
    local T runs[RAKERS + 1];
    const uint id = get_local_id(0);
    // Going backwards leaves the first tiles in the cache, which is where the next kernel starts.
    const ulong tile = get_num_groups(0) - 1 - get_group_id(0);

    Pack packs[ROWS];
    load_tile(packs, x + tile * TILE_LEN, n - tile * TILE_LEN);
    T own = 0;
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        own += sum_of_pack(&packs[row]);
    }
    values[PADDED(id)] = own;
    const T sum = group_scan(values, GROUP, runs);
    if (id == 0) {
        sums[tile] = sum;
    }
}

// `carries` may be null if there is only one tile.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan_tiles_gpu(global T* y, global const T* x, ulong n, global const T* carries, uint exclusive) {
    local T starts[PADDED(TILE_PACKS)];
    local T runs[RAKERS + 1];
    const ulong first = get_group_id(0) * TILE_LEN;
    const T carry = first == 0 ? 0 : carries[get_group_id(0)];

    Pack packs[ROWS];
    load_tile(packs, x + first, n - first);
    find_starts(starts, packs, runs);
    scan_packs(packs, starts, carry, exclusive);
    store_tile(y + first, packs, n - first);
}
