// Adds to `counts` how often each byte occurs. Any number of groups will do that gives each less than 4 GiB.
//
// A group counts in COPIES histograms in local memory, which lie bin by bin. With as many copies as there are
// banks, neighbouring work-items never meet, whether their bytes differ or are all the same. Each has LOADS
// packs on their way from memory at a time.

#define T uchar
#include "histogram.h"
#include "inline.h"
#include "pack.h"

#define GROUP BINS

INLINE void count_word(local uint* copy, uint word) {
#pragma unroll
    for (uint shift = 0; shift < 32; shift += 8) {
        atomic_inc(&copy[(word >> shift & 0xff) * COPIES]);
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(global ulong* counts, global const uchar* bytes, ulong n) {
    local uint copies[BINS * COPIES];
    const uint id = get_local_id(0);
    for (uint i = 0; i < COPIES; ++i) {
        copies[i * GROUP + id] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    local uint* own = copies + id % COPIES;
    const ulong tile_len = GROUP * LOADS * PACK_LEN;
    const ulong whole_tiles = starts_on_pack(bytes) ? n / tile_len : 0;
    for (ulong tile = get_group_id(0); tile < whole_tiles; tile += get_num_groups(0)) {
        uint4 packs[LOADS];
#pragma unroll
        for (uint i = 0; i < LOADS; ++i) {
            packs[i] = ((global const uint4*)(bytes + tile * tile_len))[i * GROUP + id];
        }
#pragma unroll
        for (uint i = 0; i < LOADS; ++i) {
            count_word(own, packs[i].x);
            count_word(own, packs[i].y);
            count_word(own, packs[i].z);
            count_word(own, packs[i].w);
        }
    }
    for (ulong i = whole_tiles * tile_len + get_global_id(0); i < n; i += get_global_size(0)) {
        atomic_inc(&own[bytes[i] * COPIES]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each work-item starts at another copy, and so in another bank.
    uint count = 0;
    for (uint i = 0; i < COPIES; ++i) {
        count += copies[id * COPIES + (id + i) % COPIES];
    }
    add_to_bin(counts, id, count);
}
