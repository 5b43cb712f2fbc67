// C = alpha * A * B + beta * C. A group computes a tile of 128 by 128, and each work-item 8 by 8 of that in
// registers, so that it makes 64 multiplications for every four 16-byte reads of local memory.
//
// The group walks along k in slices of DEPTH, a multiple of 8. Local memory holds two: while the group works
// on one, the next is on its way from global memory, and one barrier a slice is enough.
#pragma oclpp generic(DEPTH)

#define TILE 128
#define GROUP 256
#define LOADS (DEPTH / 8)
// A's slice is stored transposed. The padding spreads those stores over the banks.
#define A_PITCH (TILE + 4)

static bool has_aligned_rows(global const float* matrix, ulong columns) {
    return (size_t)matrix % sizeof(float4) == 0 && columns % 4 == 0;
}

// Four neighbours in a row, of which `count` are inside the matrix. The others are zero.
static float4 load_quad(global const float* from, long count, bool aligned) {
    if (aligned && count >= 4) {
        return *(global const float4*)from;
    }
    return (float4)(count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                    count > 3 ? from[3] : 0);
}

static void store_quad(global float* to, float4 quad, long count, bool aligned) {
    if (aligned && count >= 4) {
        *(global float4*)to = quad;
        return;
    }
    const float parts[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        if (i < count) {
            to[i] = parts[i];
        }
    }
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

    // What the work-item fetches of each slice. A row beyond A's last repeats that, and its sums are dropped.
    const uint a_row = id / 2, a_column = id % 2 * 4;
    const uint b_row = id / 32, b_column = id % 32 * 4;
    global const float* a_next = a + min(top + a_row, m - 1) * k + a_column;
    global const float* b_next = b + b_row * n + left + b_column;
    const int b_count = clamp(n - left - b_column, 0L, 4L);
    const bool all_quads = has_aligned_rows(a, k) && has_aligned_rows(b, n) && b_count == 4;

    // What it computes: the quads of rows y and y + 16, and of columns x and x + 16. Each 32 work-items form a
    // block of 4 by 8, which reads the fewest different quads.
    const uint x = id / 32 % 2 * 8 + id % 8;
    const uint y = id / 64 * 4 + id % 32 / 8;
    float4 sums[8][2];
#pragma unroll
    for (uint row = 0; row < 8; ++row) {
        sums[row][0] = sums[row][1] = 0;
    }

    // The first round only fetches, and the last one fetches zeros.
    uint side = 0;
    for (long rest = k; rest > -DEPTH; rest -= DEPTH) {
        float4 a_quads[LOADS];
        float4 b_quads[LOADS];
#pragma unroll
        for (uint i = 0; i < LOADS; ++i) {
            if (all_quads && rest >= DEPTH) {
                a_quads[i] = *(global const float4*)(a_next + 8 * i);
                b_quads[i] = *(global const float4*)(b_next + 8 * i * n);
            } else {
                a_quads[i] = load_quad(a_next + 8 * i, rest - a_column - 8 * i, false);
                b_quads[i] = load_quad(b_next + 8 * i * n, b_row + 8 * i < rest ? b_count : 0, false);
            }
        }
        a_next += DEPTH;
        b_next += DEPTH * n;

        if (rest != k) {
#pragma unroll
            for (uint depth = 0; depth < DEPTH; ++depth) {
                const float4 upper = a_slices[side][depth][y], lower = a_slices[side][depth][y + 16];
                const float4 b0 = b_slices[side][depth][x], b1 = b_slices[side][depth][x + 16];
                const float of_a[8] = {upper.x, upper.y, upper.z, upper.w, lower.x, lower.y, lower.z, lower.w};
#pragma unroll
                for (uint row = 0; row < 8; ++row) {
                    sums[row][0] += of_a[row] * b0;
                    sums[row][1] += of_a[row] * b1;
                }
            }
        }

        side ^= 1;
#pragma unroll
        for (uint i = 0; i < LOADS; ++i) {
            local float* to = (local float*)a_slices[side] + (a_column + 8 * i) * A_PITCH + a_row;
            to[0 * A_PITCH] = a_quads[i].x;
            to[1 * A_PITCH] = a_quads[i].y;
            to[2 * A_PITCH] = a_quads[i].z;
            to[3 * A_PITCH] = a_quads[i].w;
            b_slices[side][b_row + 8 * i][b_column / 4] = b_quads[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    const bool aligned = has_aligned_rows(c, n);
#pragma unroll
    for (uint i = 0; i < 16; ++i) {
        const long row = top + i / 8 * 64 + y * 4 + i / 2 % 4;
        const long column = left + i % 2 * 64 + x * 4;
        if (row < m) {
            global float* to = c + row * n + column;
            const float4 old = beta == 0 ? (float4)0 : beta * load_quad(to, n - column, aligned);
            store_quad(to, alpha * sums[i / 2][i % 2] + old, n - column, aligned);
        }
    }
}
