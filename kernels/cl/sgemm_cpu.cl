// C = alpha * A * B + beta * C. A work-item computes a tile of HEIGHT by WIDTH, in blocks of 6 by 16 whose sums
// fill twelve of a CPU's sixteen vector registers. It walks along k in slices of DEPTH, and copies 16 columns
// of B's slice at a time to a panel that stays in the first-level cache.
//
// A_ALONG_K and B_ALONG_K say whether a factor's neighbours in memory are neighbours along k.

#include "inline.h"

#define BLOCK_ROWS 6
#define BLOCK_COLUMNS 16

typedef union {
    float8 halves[2];
    float at[BLOCK_COLUMNS];
} BlockRow;

// The first `count` floats that lie `step` apart at `from`, and then zeros.
INLINE void load_row(BlockRow* row, global const float* from, long step, long count) {
    if (step == 1 && count >= BLOCK_COLUMNS) {
        row->halves[0] = vload8(0, from);
        row->halves[1] = vload8(1, from);
    } else {
        for (long i = 0; i < BLOCK_COLUMNS; ++i) {
            row->at[i] = i < count ? from[i * step] : 0;
        }
    }
}

// Sets the first `count` floats at `to` to alpha times the sums, plus beta times what they were.
INLINE void update_row(global float* to, float8 low, float8 high, long count, float alpha, float beta) {
    BlockRow row = {{0, 0}};
    if (beta != 0) {
        load_row(&row, to, 1, count);
    }
    row.halves[0] = alpha * low + beta * row.halves[0];
    row.halves[1] = alpha * high + beta * row.halves[1];
    if (count >= BLOCK_COLUMNS) {
        vstore8(row.halves[0], 0, to);
        vstore8(row.halves[1], 1, to);
    } else {
        for (long i = 0; i < count; ++i) {
            to[i] = row.at[i];
        }
    }
}

// Each matrix is a buffer, its first element, and the distance between its stored rows. Adds the terms from `first` up to
// `end`. Only the launch that starts at 0 scales C.
kernel void sgemm(global float* c, long c_first, long ldc, global const float* a, long a_first, long lda, global const float* b,
                  long b_first, long ldb, long m, long n, long first, long end, float alpha, float beta) {
    const long a_down = A_ALONG_K ? lda : 1, a_across = A_ALONG_K ? 1 : lda;
    const long b_down = B_ALONG_K ? 1 : ldb, b_across = B_ALONG_K ? ldb : 1;
    const long tiles_across = (n + WIDTH - 1) / WIDTH;
    const long top = get_global_id(0) / tiles_across * HEIGHT, bottom = min(top + HEIGHT, m);
    const long left = get_global_id(0) % tiles_across * WIDTH, right = min(left + WIDTH, n);
    BlockRow panel[DEPTH];

    // Even with no products to add, there is one round, which scales C.
    for (long done = first; done < end || done == 0; done += DEPTH) {
        const long depth = min(end - done, (long)DEPTH);
        for (long column = left; column < right; column += BLOCK_COLUMNS) {
            for (long i = 0; i < depth; ++i) {
                load_row(&panel[i], b + b_first + (done + i) * b_down + column * b_across, b_across, n - column);
            }
            for (long row = top; row < bottom; row += BLOCK_ROWS) {
                // A row beyond the tile's last repeats that, and its sums are dropped.
                global const float* of_a[BLOCK_ROWS];
                float8 low[BLOCK_ROWS];
                float8 high[BLOCK_ROWS];
#pragma unroll
                for (int r = 0; r < BLOCK_ROWS; ++r) {
                    of_a[r] = a + a_first + min(row + r, bottom - 1) * a_down + done * a_across;
                    low[r] = high[r] = 0;
                }
                for (long i = 0; i < depth; ++i) {
#pragma unroll
                    for (int r = 0; r < BLOCK_ROWS; ++r) {
                        low[r] += of_a[r][i * a_across] * panel[i].halves[0];
                        high[r] += of_a[r][i * a_across] * panel[i].halves[1];
                    }
                }
#pragma unroll
                for (int r = 0; r < BLOCK_ROWS; ++r) {
                    if (row + r < bottom) {
                        update_row(c + c_first + (row + r) * ldc + column, low[r], high[r], n - column, alpha,
                                   done == 0 ? beta : 1);
                    }
                }
            }
        }
    }
}
