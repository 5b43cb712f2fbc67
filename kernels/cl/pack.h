// Sixteen bytes of elements of type T. It takes accesses of this size to saturate a GPU's memory.
#pragma once

#define PACK_LEN (16 / sizeof(T))

typedef union {
    uint4 bits;
    T at[PACK_LEN];
} Pack;

// Every buffer and sub-buffer starts on a pack, except one over host memory that doesn't.
static bool starts_on_pack(global const T* elements) {
    return (size_t)elements % sizeof(Pack) == 0;
}
