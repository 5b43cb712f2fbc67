// One pass of a radix sort, with a work-item for each tile of TILE_LEN keys. The counts lie digit by digit, and
// within a digit tile by tile, so their exclusive scan says where each tile's keys of each digit go.

#include "sort_digit.h"

kernel void sort_count(global Place* counts, global const Key* keys, Place n, ulong2 flips, uint pass) {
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
kernel void sort_move(global Key* keys_to, global Value* values_to, global const Key* keys,
                      global const Value* values, Place n, ulong2 flips, uint pass,
                      global const Place* offsets) {
    const size_t tile = get_global_id(0);
    const size_t end = min((ulong)n, (ulong)(tile + 1) * TILE_LEN);
    Place next[DIGITS];
    for (uint digit = 0; digit < DIGITS; ++digit) {
        next[digit] = offsets[digit * get_global_size(0) + tile];
    }
    for (size_t i = tile * TILE_LEN; i < end; ++i) {
        const Key key = keys[i];
        // The limit matters only if someone has changed the keys since they were counted.
        const Place place = min(next[digit_of(key, flips, pass)]++, n - 1);
        keys_to[place] = key;
        if (values) {
            values_to[place] = values[i];
        }
    }
}
