// C = alpha * A * B + beta * C. A group computes a tile of 128 by 128, and each work-item 8 by 8 of that in
// registers, so that it makes 64 multiplications for every four 16-byte reads of local memory.
//
// The group walks along k in slices. Local memory holds two: while the group works on one, the next is on its
// way from global memory, and one barrier a slice is enough.
//
// ALIGNED says that all rows of the three matrices start on 16 bytes, and that k is a multiple of DEPTH, not 0.
//
// The main loop is at the edge of 128 registers, above which NVIDIA runs one group on a multiprocessor in place
// of two. So measure after any change, however harmless it looks.
#pragma oclpp generic(ALIGNED)

#include "inline.h"

#define TILE 128
#define GROUP 256
#define DEPTH 8
// A's slice is stored transposed. The padding spreads those stores over the banks.
#define A_PITCH (TILE + 4)

// Four neighbours in a row. Those after `from[last]` repeat it, and if ALIGNED there are none such.
static float4 load_quad(global const float* from, int last) {
#if ALIGNED
    return *(global const float4*)from;
#else
    return (float4)(from[0], from[min(1, last)], from[min(2, last)], from[min(3, last)]);
#endif
}

static float4 load_quad_after_zeros(global const float* from, int zeros) {
    return (float4)(zeros > 0 ? 0 : from[0], zeros > 1 ? 0 : from[1], zeros > 2 ? 0 : from[2], zeros > 3 ? 0 : from[3]);
}

static void store_quad(global float* to, float4 quad, int last) {
#if ALIGNED
    *(global float4*)to = quad;
#else
    const float parts[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        if (i <= last) {
            to[i] = parts[i];
        }
    }
#endif
}

INLINE void store_down_column(local float* to, float4 quad) {
    to[0 * A_PITCH] = quad.x;
    to[1 * A_PITCH] = quad.y;
    to[2 * A_PITCH] = quad.z;
    to[3 * A_PITCH] = quad.w;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sgemm_gpu(global float* c, global const float* a, global const float* b, long m, long n, long k, float alpha,
               float beta) {
    local float4 a_slices[2][DEPTH][A_PITCH / 4];
    local float4 b_slices[2][DEPTH][TILE / 4];
    const uint id = get_local_id(0);
    const uint tiles_across = (n + TILE - 1) / TILE;
    const long top = (long)((uint)get_group_id(0) / tiles_across) * TILE;
    const long left = (long)((uint)get_group_id(0) % tiles_across) * TILE;

    // What the work-item fetches of each slice. Beyond A's last row or B's last column it fetches those again,
    // and the sums that come of it are dropped. The first slice starts with enough zeros to leave whole ones.
    const uint a_row = id / 2, a_column = id % 2 * 4;
    const uint b_row = id / 32, b_column = id % 32 * 4;
    const long in_b = min(left + b_column, ALIGNED ? n - 4 : n - 1);
    const int b_last = min(n - 1 - in_b, 3L);
    const uint zeros = ALIGNED ? 0 : DEPTH - (k == 0 ? 0 : (k - 1) % DEPTH + 1);
    global const float* a_slice = a + min(top + a_row, m - 1) * k + a_column - zeros;
    global const float* b_slice = b + ((long)b_row - zeros) * n + in_b;

    // What it computes: the quads of rows y and y + 16, and of columns x and x + 16. Each 32 work-items form a
    // block of 4 by 8, which reads the fewest different quads.
    const uint x = id / 32 % 2 * 8 + id % 8;
    const uint y = id / 64 * 4 + id % 32 / 8;
    float sums[8][8];
#pragma unroll
    for (uint i = 0; i < 64; ++i) {
        sums[i / 8][i % 8] = 0;
    }

    float4 from_a = ALIGNED ? load_quad(a_slice, 3) : load_quad_after_zeros(a_slice, (int)zeros - (int)a_column);
    float4 from_b = b_row < zeros ? (float4)0 : load_quad(b_slice, b_last);
    uint side = 0;
    store_down_column((local float*)a_slices[side] + a_column * A_PITCH + a_row, from_a);
    b_slices[side][b_row][b_column / 4] = from_b;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int slices = (k + zeros) / DEPTH; slices > 0; --slices) {
        // After the last slice, fetching that again costs less than a branch.
        if (slices > 1) {
            a_slice += DEPTH;
            b_slice += DEPTH * n;
        }
        if (ALIGNED || slices > 1) {
            from_a = load_quad(a_slice, 3);
            from_b = load_quad(b_slice, b_last);
        }
#pragma unroll
        for (uint depth = 0; depth < DEPTH; ++depth) {
            const float4 of_a[2] = {a_slices[side][depth][y], a_slices[side][depth][y + 16]};
            const float4 of_b[2] = {b_slices[side][depth][x], b_slices[side][depth][x + 16]};
#pragma unroll
            for (uint i = 0; i < 64; ++i) {
                // Going to and fro, each multiplication shares a factor with the one before it.
                const uint row = i / 8, column = row % 2 != 0 ? 7 - i % 8 : i % 8;
                sums[row][column] += ((const float*)of_a)[row] * ((const float*)of_b)[column];
            }
        }
        side ^= 1;
        store_down_column((local float*)a_slices[side] + a_column * A_PITCH + a_row, from_a);
        b_slices[side][b_row][b_column / 4] = from_b;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (uint i = 0; i < 16; ++i) {
        const long row = top + i / 8 * 64 + y * 4 + i / 2 % 4;
        const long column = left + i % 2 * 64 + x * 4;
        if (row < m && column < n) {
            global float* to = c + row * n + column;
            const int last = min(n - 1 - column, 3L);
            const float* own = sums[i / 2] + i % 2 * 4;
            const float4 old = beta == 0 ? (float4)0 : beta * load_quad(to, last);
            store_quad(to, alpha * (float4)(own[0], own[1], own[2], own[3]) + old, last);
        }
    }
}
