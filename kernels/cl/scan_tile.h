// One group's part of a scan: a tile of ROWS rows, in each of which every work-item has one pack.
#pragma once

#include "group_scan.h"
#include "pack.h"

#define TILE_PACKS (ROWS * GROUP)
#define TILE_LEN (TILE_PACKS * PACK_LEN)

// Reads the work-item's packs of the tile at `x`. Elements from `count` on are zero.
INLINE void load_tile(Pack* packs, global const T* x, ulong count) {
    const uint id = get_local_id(0);
    if (count >= TILE_LEN && starts_on_pack(x)) {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row) {
            packs[row].all = ((global const PackVector*)x)[row * GROUP + id];
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ROWS * PACK_LEN; ++i) {
            const uint index = (i / PACK_LEN * GROUP + id) * PACK_LEN + i % PACK_LEN;
            packs[i / PACK_LEN].at[i % PACK_LEN] = index < count ? x[index] : 0;
        }
    }
}

INLINE void store_tile(global T* y, const Pack* packs, ulong count) {
    const uint id = get_local_id(0);
    if (count >= TILE_LEN && starts_on_pack(y)) {
#pragma unroll
        for (uint row = 0; row < ROWS; ++row) {
            ((global PackVector*)y)[row * GROUP + id] = packs[row].all;
        }
    } else {
#pragma unroll
        for (uint i = 0; i < ROWS * PACK_LEN; ++i) {
            const uint index = (i / PACK_LEN * GROUP + id) * PACK_LEN + i % PACK_LEN;
            if (index < count) {
                y[index] = packs[i / PACK_LEN].at[i % PACK_LEN];
            }
        }
    }
}

INLINE T sum_of_pack(const Pack* pack) {
    T sum = 0;
#pragma unroll
    for (uint i = 0; i < PACK_LEN; ++i) {
        sum += pack->at[i];
    }
    return sum;
}

// Leaves in `starts` what the tile adds up to before each pack, and gives the sum of the tile.
INLINE T find_starts(local T* starts, const Pack* packs, local T* runs) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        starts[PADDED(row * GROUP + (uint)get_local_id(0))] = sum_of_pack(&packs[row]);
    }
    return group_scan(starts, TILE_PACKS, runs);
}

// Turns the elements into running sums. `carry` is the sum of all earlier tiles.
INLINE void scan_packs(Pack* packs, local const T* starts, T carry, bool exclusive) {
#pragma unroll
    for (uint row = 0; row < ROWS; ++row) {
        T sum = starts[PADDED(row * GROUP + (uint)get_local_id(0))];
#pragma unroll
        for (uint i = 0; i < PACK_LEN; ++i) {
            const T before = sum;
            sum += packs[row].at[i];
            packs[row].at[i] = carry + (exclusive ? before : sum);
        }
    }
}
