// The kernels of the algorithms. They follow the code of an expression, which defines the macros of input.h, and FAMILY chooses among them.

#if FAMILY == 0

#include "../cl/input.h"

kernel void assign_singles(OUTPUT_PARAMETERS, INPUT_PARAMETERS) {
    const ulong i = get_global_id(0);
    OUTPUT(i, INPUT(i));
}

#elif FAMILY == 1

#include "../cl/input.h"
#include "../cl/pack.h"

// One work-item for each pack, or part of one.
kernel void assign_packs(global T* y, INPUT_PARAMETERS, ulong n) {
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

#elif FAMILY == 2
#include "../cl/reduce_cpu.cl"
#elif FAMILY == 3
#include "../cl/reduce_gpu.cl"
#elif FAMILY == 4
#include "../cl/scan_cpu.cl"
#elif FAMILY == 5
#include "../cl/scan_gpu.cl"
#else
#include "../cl/scan_nvidia.cl"
#endif
