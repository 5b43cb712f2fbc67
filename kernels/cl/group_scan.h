// Running sums of values of type T in local memory, by a group of at least RAKERS work-items.
#pragma once

#include "combine.h"
#include "inline.h"

// A gap after every 32 values puts those that neighbouring work-items walk along into different banks.
#define PADDED(index) ((index) + (index) / 32)

// For a value that is kept across a barrier while its place is overwritten. PoCL 7 would read it again after the barrier.
#define READ_ONCE(value) (*(volatile local T*)&(value))

#define RAKERS 32

// Replaces each of `values[PADDED(0)]` to `values[PADDED(count - 1)]` by the sum of those before it, and gives
// the sum of all. `count` is a multiple of RAKERS, and `runs` has room for RAKERS + 1 values. The whole group
// must call it; it starts and ends with a barrier.
//
// A few work-items rake through a run of values each. That takes three barriers, where a tree takes sixteen.
INLINE T group_scan(local T* values, uint count, local T* runs) {
    const uint id = get_local_id(0);
    const uint run_len = count / RAKERS;

    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < RAKERS) {
        T sum = IDENTITY;
        for (uint i = 0; i < run_len; ++i) {
            sum = COMBINE(sum, values[PADDED(id * run_len + i)]);
        }
        runs[id] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < RAKERS) {
        T sum = IDENTITY;
        for (uint run = 0; run < RAKERS; ++run) {
            const T value = runs[run];
            sum = COMBINE(sum, run < id ? value : IDENTITY);
        }
        for (uint i = 0; i < run_len; ++i) {
            const T value = values[PADDED(id * run_len + i)];
            values[PADDED(id * run_len + i)] = sum;
            sum = COMBINE(sum, value);
        }
        if (id == RAKERS - 1) {
            runs[RAKERS] = sum;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return runs[RAKERS];
}
