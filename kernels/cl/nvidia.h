// All that differs between NVIDIA's GPUs, where PTX is 1, and the drivers that stand in for them in tests.
// The whole group must call the warp functions, since their stand-ins have barriers.
#pragma once

#include "inline.h"

#define WARP 32

#if PTX

// A volatile access is indivisible and goes to the cache that all groups share, at less cost than an atomic.
#define PEEK32(word) (*(volatile global uint*)(word))
#define PEEK64(word) (*(volatile global ulong*)(word))
#define POST32(word, value) (*(volatile global uint*)(word) = (value))
#define POST64(word, value) (*(volatile global ulong*)(word) = (value))

// Whoever sees this work-item's later accesses, in any group, sees its earlier ones too.
INLINE void device_fence(void) {
    __asm__ volatile("membar.gl;" ::: "memory");
}

// A barrier for one warp.
INLINE void warp_barrier(void) {
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

// A bit for each work-item of the warp that has the same `byte`.
INLINE uint warp_match(uint byte, local uchar* unused) {
    uint peers = ~0U;
#pragma unroll
    for (uint bit = 1; bit < 256; bit *= 2) {
        uint set;
        __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                         : "=r"(set)
                         : "r"(byte & bit));
        peers &= (byte & bit) != 0 ? set : ~set;
    }
    return peers;
}

#else

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define PEEK32(word) atomic_add(word, 0U)
#define PEEK64(word) atom_add(word, 0UL)
#define POST32(word, value) atomic_xchg(word, value)
#define POST64(word, value) atom_xchg(word, value)

INLINE void device_fence(void) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

INLINE void warp_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

// `bytes` has room for one from each work-item. There must be a warp_barrier between two calls.
INLINE uint warp_match(uint byte, local uchar* bytes) {
    const uint id = get_local_id(0);
    bytes[id] = byte;
    warp_barrier();
    uint peers = 0;
    for (uint lane = 0; lane < WARP; ++lane) {
        peers |= (uint)(bytes[id / WARP * WARP + lane] == byte) << lane;
    }
    return peers;
}

#endif

// Numbers the groups in the order in which they start, from a counter that starts at zero. So a group that
// waits for lower numbers waits only for groups that are running or done. A single group needs no counter.
INLINE uint take_ticket(global uint* counter, local uint* ticket) {
    if (get_local_id(0) == 0) {
        // The remainder keeps a launch inside its buffers even if the counter was not cleared for it.
        *ticket = get_num_groups(0) == 1 ? 0 : atomic_inc(counter) % (uint)get_num_groups(0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}

// Whether all other groups have called this already. The last one sets `*counter` back to zero. The whole group must call it.
INLINE bool is_last_group(global uint* counter, local uint* earlier) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        *earlier = atomic_inc(counter);
        if (*earlier + 1 == get_num_groups(0)) {
            POST32(counter, 0);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *earlier + 1 == get_num_groups(0);
}
