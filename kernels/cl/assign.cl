// Stores the value of an expression at each position.

#include "input.h"

#if !IN_PACKS

kernel void assign(OUTPUT_PARAMETERS, INPUT_PARAMETERS) {
    const ulong i = get_global_id(0);
    OUTPUT(i, INPUT(i));
}

#else

#include "pack.h"

// At least one work-item for each pack, or part of one.
kernel void assign(global T* y, INPUT_PARAMETERS, ulong n) {
    const ulong pack = get_global_id(0);
    if (pack < n / PACK_LEN && starts_on_pack(y) && INPUT_HAS_PACKS) {
        ((global PackVector*)y)[pack] = INPUT_PACK(0, pack);
    } else {
#pragma unroll 1
        for (ulong i = pack * PACK_LEN; i < min(n, (pack + 1) * PACK_LEN); ++i) {
            y[i] = INPUT(i);
        }
    }
}

#endif
