// One pass of a radix sort, with a group for each tile. The counts lie digit by digit, and within a digit tile
// by tile, so their exclusive scan says where each tile's keys of each digit go.

#include "sort_tile.h"

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sort_count(global Place* counts, global const Key* keys, Place n, ulong2 flips, uint pass) {
    local uint own[DIGITS];
    const uint id = get_local_id(0);
    const Place first = get_group_id(0) * TILE_LEN;
    const uint count = min(n - first, (Place)TILE_LEN);

    uint tags[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tags[i] = tag_of(keys + first, i * GROUP + id, count, flips, pass);
    }
    own[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    // The filling is counted too. That does no harm, since the last tile's last digit comes after all else.
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        atomic_inc(&own[DIGIT_IN(tags[i])]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[id * get_num_groups(0) + get_group_id(0)] = own[id];
}

// Sorts the tile's tags, stably, by the four bits from `shift` up.
//
// Each work-item counts ITEMS neighbouring tags in 16 counters of its own, so it needs no atomics. They are the
// low and the high halves of its column in 8 rows of words. A scan along the rows turns counts into places.
INLINE void sort_by_nibble(local uint* tile, uint shift, local uint8* counter_rows, local uint* sums,
                           local uint* runs) {
    const uint id = get_local_id(0);
    local uint* column = (local uint*)counter_rows + id;
#pragma unroll
    for (uint row = 0; row < 8; ++row) {
        column[row * GROUP] = 0;
    }
    uint tags[ITEMS];
    uint ranks[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tags[i] = READ_ONCE(tile[PADDED(id * ITEMS + i)]);
    }
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const uint nibble = tags[i] >> shift & 15;
        ranks[i] = READ_ONCE(column[nibble % 8 * GROUP]);
        column[nibble % 8 * GROUP] = ranks[i] + (1U << (nibble / 8 * 16));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint8 v = counter_rows[id];
    v += (uint8)(0U, v.s012, v.s3456);
    v += (uint8)((uint2)0, v.s0123, v.s45);
    v += (uint8)((uint4)0, v.s0123);
    sums[PADDED(id)] = v.s7;
    // The tags that the high halves count come after all those of the low halves.
    const uint after_low_halves = group_scan(sums, GROUP, runs) << 16;
    counter_rows[id] = (uint8)(0U, v.s012, v.s3456) + (sums[PADDED(id)] + after_low_halves);
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const uint nibble = tags[i] >> shift & 15;
        const uint place = (column[nibble % 8 * GROUP] + ranks[i]) >> (nibble / 8 * 16) & 0xffff;
        tile[PADDED(place)] = tags[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Both pointers to values are null if there are only keys.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sort_move(global Key* keys_to, global Value* values_to, global const Key* keys,
               global const Value* values, Place n, ulong2 flips, uint pass, global const Place* offsets) {
    DECLARE_TILE(PADDED(TILE_LEN));
    local uint8 counter_rows[GROUP];
    local uint sums[PADDED(GROUP)];
    local uint runs[RAKERS + 1];
    local Place bases[DIGITS];
    const uint id = get_local_id(0);
    const Place first = get_group_id(0) * TILE_LEN;
    const uint count = min(n - first, (Place)TILE_LEN);

    bases[id] = offsets[id * get_num_groups(0) + get_group_id(0)];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        tile[PADDED(i * GROUP + id)] = tag_of(keys + first, i * GROUP + id, count, flips, pass);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (uint shift = 16; shift < 24; shift += 4) {
        sort_by_nibble(tile, shift, counter_rows, sums, runs);
    }

    uint tags[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        const uint position = i * GROUP + id;
        tags[i] = READ_ONCE(tile[PADDED(position)]);
        if (position == 0 || DIGIT_IN(tile[PADDED(position - 1)]) != DIGIT_IN(tags[i])) {
            bases[DIGIT_IN(tags[i])] -= position;
        }
    }
    move_keys(keys_to, keys, n, first, count, tags, bases, (local Key*)room);
    move_values(values_to, values, n, first, count, tags, bases, (local Value*)room);
}
