#pragma once

#define BINS 256

#ifdef __ENDIAN_LITTLE__
#define LOW_HALF 0
#else
#define LOW_HALF 1
#endif

// Adds to a 64-bit count, as its two halves, since not every device has 64-bit atomics.
static void add_to_bin(global ulong* counts, uint bin, uint count) {
    global uint* halves = (global uint*)(counts + bin);
    if (count != 0 && atomic_add(&halves[LOW_HALF], count) > UINT_MAX - count) {
        atomic_inc(&halves[1 - LOW_HALF]);
    }
}
