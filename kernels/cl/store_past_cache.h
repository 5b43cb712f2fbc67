// Stores of vectors that don't first fetch the memory that they replace. That saves a CPU a third of a copy's
// traffic, but leaves nothing in the cache for the next kernel, so it pays only for a large output.
#pragma once

#if defined(__clang__) && defined(__x86_64__)
#define STORE_PAST_CACHE(vector, to) __builtin_nontemporal_store(vector, to)
// Such stores are not ordered with others, so a work-item ends with this.
#define FINISH_STORES() __builtin_ia32_sfence()
#else
#define STORE_PAST_CACHE(vector, to) (*(to) = (vector))
#define FINISH_STORES()
#endif

// Whether they suit an output of `bytes` at `to`, of which whole cache lines are written at a time.
static bool suits_store_past_cache(global const void* to, ulong bytes) {
    return bytes >= 16 * 1024 * 1024 && (size_t)to % 64 == 0;
}
