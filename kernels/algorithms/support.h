// What the code of expressions calls. It stands before the user's functions, so its names start with oclpp_.
#pragma once

#include "../cl/inline.h"
#include "../cl/vector_of.h"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Otherwise a Function that lacks its `return` would give garbage.
#ifdef __clang__
#pragma clang diagnostic error "-Wreturn-type"
#endif

// Keeps one of the faults that are reported: `fault` starts as zeros, and then has a claim, the step and the index.
INLINE void oclpp_report(global ulong* fault, uint at_step, ulong index) {
    if (fault[0] == 0 && atomic_cmpxchg((volatile global uint*)fault, 0, 1) == 0) {
        fault[1] = at_step;
        fault[2] = index;
    }
}

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: "Parallel random numbers: as easy as 1, 2, 3".
INLINE uint4 oclpp_philox(uint4 counter, uint2 key) {
    uint x = counter.x, y = counter.y, z = counter.z, w = counter.w;
#pragma unroll
    for (uint turn = 0; turn < 10; ++turn) {
        const ulong first = 0xD2511F53UL * x;
        const ulong second = 0xCD9E8D57UL * z;
        x = (uint)(second >> 32) ^ y ^ (key.x + turn * 0x9E3779B9U);
        z = (uint)(first >> 32) ^ w ^ (key.y + turn * 0xBB67AE85U);
        y = (uint)second;
        w = (uint)first;
    }
    return (uint4)(x, y, z, w);
}

// Four words for each `block` of each of several independent streams.
INLINE uint4 oclpp_random_block(ulong seed, ulong block, uint stream) {
    return oclpp_philox((uint4)((uint)block, (uint)(block >> 32), stream, 0), (uint2)((uint)seed, (uint)(seed >> 32)));
}

INLINE uint oclpp_random32(ulong seed, ulong i) {
    const uint4 words = oclpp_random_block(seed, i / 4, 0);
    return (i & 2) == 0 ? ((i & 1) == 0 ? words.x : words.y) : ((i & 1) == 0 ? words.z : words.w);
}

INLINE ulong oclpp_random64(ulong seed, ulong i) {
    const uint4 words = oclpp_random_block(seed, i / 2, 0);
    return (i & 1) == 0 ? upsample(words.y, words.x) : upsample(words.w, words.z);
}

// By the method of Box and Muller. The logarithm's argument is never zero.
INLINE float oclpp_normal_float(ulong seed, ulong i) {
    const uint4 words = oclpp_random_block(seed, i / 2, 1);
    const uint radius = (i & 1) == 0 ? words.x : words.z;
    const uint angle = (i & 1) == 0 ? words.y : words.w;
    return sqrt(fabs(2 * log((radius + 0.5f) * 0x1p-32f))) * cospi(angle * 0x1p-31f);
}

#ifdef cl_khr_fp64
INLINE double oclpp_normal_double(ulong seed, ulong i) {
    const uint4 words = oclpp_random_block(seed, i, 1);
    return sqrt(fabs(2 * log((upsample(words.y, words.x) + 0.5) * 0x1p-64))) * cospi(upsample(words.w, words.z) * 0x1p-63);
}
#endif
