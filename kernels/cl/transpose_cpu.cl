// A work-item turns a square tile over, in blocks of 8 by 8 that it shuffles in vector registers.

#include "inline.h"
#include "store_past_cache.h"
#include "vector_of.h"

#define T8 VECTOR_OF(T, 8)

// Interleaving the first four rows with the last four, three times over, transposes a block.
INLINE void turn_over(T8* block) {
#pragma unroll
    for (uint round = 0; round < 3; ++round) {
        T8 mixed[8];
#pragma unroll
        for (uint i = 0; i < 4; ++i) {
            const T8 a = block[i], b = block[i + 4];
            mixed[2 * i] = (T8)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3);
            mixed[2 * i + 1] = (T8)(a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7);
        }
#pragma unroll
        for (uint i = 0; i < 8; ++i) {
            block[i] = mixed[i];
        }
    }
}

kernel void transpose(global T* y, global const T* x, ulong rows, ulong columns) {
    const ulong tiles_across = (columns + TILE - 1) / TILE;
    const ulong top = get_global_id(0) / tiles_across * TILE;
    const ulong left = get_global_id(0) % tiles_across * TILE;
    global const T* from = x + top * columns + left;
    global T* to = y + left * rows + top;

    if (top + TILE > rows || left + TILE > columns) {
        for (ulong column = 0; column < min(columns - left, (ulong)TILE); ++column) {
            for (ulong row = 0; row < min(rows - top, (ulong)TILE); ++row) {
                to[column * rows + row] = from[row * columns + column];
            }
        }
        return;
    }

    // Rows that lie a power of two apart push each other out of the cache, so each is visited only once.
    T8 turned[TILE][TILE / 8];
    for (uint row = 0; row < TILE; row += 8) {
        for (uint column = 0; column < TILE; column += 8) {
            T8 block[8];
#pragma unroll
            for (uint i = 0; i < 8; ++i) {
                block[i] = vload8(0, from + (row + i) * columns + column);
            }
            turn_over(block);
#pragma unroll
            for (uint i = 0; i < 8; ++i) {
                turned[column + i][row / 8] = block[i];
            }
        }
    }
    for (uint column = 0; column < TILE; ++column) {
        global T* row = to + column * rows;
        if (suits_store_past_cache(row, rows * columns * sizeof(T))) {
            for (uint i = 0; i < TILE / 8; ++i) {
                STORE_PAST_CACHE(turned[column][i], (global T8*)row + i);
            }
        } else {
            for (uint i = 0; i < TILE / 8; ++i) {
                vstore8(turned[column][i], i, row);
            }
        }
    }
    FINISH_STORES();
}
