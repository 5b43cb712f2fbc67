#pragma once

// For a function that takes the kernel's private or local arrays. Across a real call a GPU would keep a private
// array in memory, not in registers, and PoCL can lose track of a local one.
#define INLINE static __attribute__((always_inline))
