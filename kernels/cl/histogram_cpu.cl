// Adds to `counts` how often each byte occurs, with a work-item for each stretch of TILE_LEN bytes.

#include "histogram.h"

// Neighbouring bytes count in different copies, so that in a run of equal ones each need not wait for the last.
#define COPIES 8

kernel void histogram(global ulong* counts, global const uchar* bytes, ulong n) {
    const ulong end = min(n, (ulong)(get_global_id(0) + 1) * TILE_LEN);
    ulong i = get_global_id(0) * TILE_LEN;
    // The padding keeps one bin's copies from lying 4 KiB apart, which a CPU mistakes for the same address.
    uint copies[COPIES][BINS + 16];
    // An initialiser would take llvmpipe minutes to compile.
    for (uint bin = 0; bin < BINS; ++bin) {
        for (uint copy = 0; copy < COPIES; ++copy) {
            copies[copy][bin] = 0;
        }
    }
    for (; i + COPIES <= end; i += COPIES) {
#pragma unroll
        for (uint copy = 0; copy < COPIES; ++copy) {
            ++copies[copy][bytes[i + copy]];
        }
    }
    for (; i < end; ++i) {
        ++copies[0][bytes[i]];
    }
    for (uint bin = 0; bin < BINS; ++bin) {
        uint count = 0;
        for (uint copy = 0; copy < COPIES; ++copy) {
            count += copies[copy][bin];
        }
        add_to_bin(counts, bin, count);
    }
}
