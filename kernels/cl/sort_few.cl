// Sorts a few keys in one pass: a key's place is the number of those that come before it. A group has RANKED keys, and
// several work-items for each, which share the comparisons.

#include "sort_digit.h"

#define GROUP 256
#define RANKED 32
#define CHUNK 2048

// It starts sooner than a copy command does. Both pointers to values are null if there are only keys.
kernel void sort_copy(global Key* keys_to, global Value* values_to, global const Key* keys, global const Value* values, uint n) {
    const size_t i = get_global_id(0);
    if (i >= n) {
        return;
    }
    keys_to[i] = keys[i];
    if (values) {
        values_to[i] = values[i];
    }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sort_by_ranks(global Key* keys_to, global Value* values_to, global const Key* keys, global const Value* values, uint n,
                   ulong2 flips) {
    local Key others[CHUNK];
    local uint ranks[GROUP];
    const uint id = get_local_id(0);
    const uint index = get_group_id(0) * RANKED + id % RANKED;
    const Key key = keys[min(index, n - 1)];
    const Key own = flipped(key, flips);

    uint rank = 0;
    for (uint first = 0; first < n; first += CHUNK) {
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint i = 0; i < CHUNK / GROUP; ++i) {
            others[i * GROUP + id] = flipped(keys[min(first + i * GROUP + id, n - 1)], flips);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        // Of equal keys, the earlier comes first.
        const uint count = min(n - first, (uint)CHUNK);
        const uint earlier = min(sub_sat(index, first), count);
        uint i = id / RANKED;
#pragma unroll 8
        for (; i < earlier; i += GROUP / RANKED) {
            rank += others[i] <= own;
        }
#pragma unroll 8
        for (; i < count; i += GROUP / RANKED) {
            rank += others[i] < own;
        }
    }
    ranks[id] = rank;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < RANKED && index < n) {
        for (uint i = id + RANKED; i < GROUP; i += RANKED) {
            rank += ranks[i];
        }
        keys_to[rank] = key;
        if (values) {
            values_to[rank] = values[index];
        }
    }
}
