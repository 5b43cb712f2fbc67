// One pack's part of a scan.
#pragma once

#include "combine.h"
#include "inline.h"
#include "pack.h"

INLINE T sum_of_pack(const Pack* pack) {
    T sum = IDENTITY;
#pragma unroll
    for (uint i = 0; i < PACK_LEN; ++i) {
        sum = COMBINE(sum, pack->at[i]);
    }
    return sum;
}

// Turns the elements into running sums. `carry` is the sum of all earlier tiles, and `sum` that of this tile's
// earlier packs, which it gives back with this one added.
INLINE T scan_pack(Pack* pack, T sum, T carry, bool exclusive) {
#pragma unroll
    for (uint i = 0; i < PACK_LEN; ++i) {
        const T before = sum;
        sum = COMBINE(sum, pack->at[i]);
        pack->at[i] = SCANNED(carry, before, sum);
    }
    return sum;
}
