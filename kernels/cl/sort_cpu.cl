// One pass of a radix sort, with a work-item for each tile of TILE_LEN keys. The counts lie digit by digit, and
// within a digit tile by tile, so their exclusive scan says where each tile's keys of each digit go.
#pragma oclpp generic(TILE_LEN)

#include "sort_digit.h"

kernel void sort_count_cpu(global uint* counts, global const uint* keys, uint n, uint2 flips, uint pass) {
    const size_t tile = get_global_id(0);
    const size_t end = min((ulong)n, (ulong)(tile + 1) * TILE_LEN);
    uint own[DIGITS] = {0};
    for (size_t i = tile * TILE_LEN; i < end; ++i) {
        ++own[digit_of(keys[i], flips, pass)];
    }
    for (uint digit = 0; digit < DIGITS; ++digit) {
        counts[digit * get_global_size(0) + tile] = own[digit];
    }
}

// Both pointers to values are null if there are only keys.
kernel void sort_scatter_cpu(global uint* keys_to, global uint* values_to, global const uint* keys,
                             global const uint* values, uint n, uint2 flips, uint pass,
                             global const uint* offsets) {
    const size_t tile = get_global_id(0);
    const size_t end = min((ulong)n, (ulong)(tile + 1) * TILE_LEN);
    uint next[DIGITS];
    for (uint digit = 0; digit < DIGITS; ++digit) {
        next[digit] = offsets[digit * get_global_size(0) + tile];
    }
    for (size_t i = tile * TILE_LEN; i < end; ++i) {
        const uint key = keys[i];
        // The limit matters only if someone has changed the keys since they were counted.
        const uint place = min(next[digit_of(key, flips, pass)]++, n - 1);
        keys_to[place] = key;
        if (values) {
            values_to[place] = values[i];
        }
    }
}
