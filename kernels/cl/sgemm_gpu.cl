// C = alpha * A * B + beta * C. A group computes a tile of HEIGHT by WIDTH, and a work-item ROWS by COLUMNS of that in
// registers. With 8 by 8 it makes 64 multiplications for every four 16-byte reads of local memory.
//
// The group walks along k in slices of DEPTH. Local memory holds two: while the group works on one, the next is on its way
// from global memory, and one barrier a slice is enough.
//
// There are two ways to share k where C is too small to keep the device busy. A small tile has several layers of work-items,
// which take turns within a slice. And the host may give a tile several groups, which each write a part for `add_parts`.
//
// The main loop of the largest tile is at the edge of 128 registers, above which NVIDIA runs one group on a multiprocessor in
// place of two. So measure after any change, however harmless it looks.

#define GROUP 256

#include "sgemm_slice.h"

#define DOWN (HEIGHT / ROWS)
#define ACROSS (WIDTH / COLUMNS)
#define LAYERS (GROUP / (DOWN * ACROSS))
#define QUADS (ROWS * COLUMNS / 4)

#define A_SPREAD (!A_ALONG_K && !A_ALIGNED)
#define FACTOR_A HEIGHT, A_ALONG_K, A_ALIGNED, A_SPREAD
#define FACTOR_B WIDTH, B_ALONG_K, B_ALIGNED, B_SPREAD
#define A_PITCH PITCH(HEIGHT, A_ALONG_K)
#define B_PITCH PITCH(WIDTH, B_ALONG_K)
#define SLICES_LEN (DEPTH * (A_PITCH + B_PITCH))
#define LAYERS_LEN (LAYERS > 1 ? GROUP / 2 * QUADS : 0)

// Sets up to four floats that lie `step` apart, among the next `len`, to alpha times the sums, plus beta times what they were.
INLINE void update_quad(global float* to, int step, float4 sums, long len, float alpha, float beta) {
    const int count = count_within(len, step);
    const bool is_whole = step == 1 && count == 4 && (size_t)to % sizeof(float4) == 0;
    float4 quad = alpha * sums;
    if (beta != 0) {
        quad += beta * load_quad(to, step, 0, count, is_whole);
    }
    if (is_whole) {
        *(global float4*)to = quad;
        return;
    }
    const float parts[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        if (i < count) {
            to[i * step] = parts[i];
        }
    }
}

// `of_a` and `of_b` are the work-item's first quads in the slices.
INLINE void multiply_slices(float* sums, local const float4* of_a, local const float4* of_b) {
#pragma unroll
    for (uint depth = 0; depth < DEPTH; depth += LAYERS) {
        const float4 a[2] = {of_a[depth * A_PITCH], of_a[depth * A_PITCH + (ROWS / 8) * DOWN]};
        const float4 b[2] = {of_b[depth * B_PITCH], of_b[depth * B_PITCH + (COLUMNS / 8) * ACROSS]};
#pragma unroll
        for (uint i = 0; i < ROWS * COLUMNS; ++i) {
            // Going to and fro, each multiplication shares a factor with the one before it.
            const uint row = i / COLUMNS, column = row % 2 != 0 ? COLUMNS - 1 - i % COLUMNS : i % COLUMNS;
            sums[row * COLUMNS + column] += ((const float*)a)[row] * ((const float*)b)[column];
        }
    }
}

// Adds the sums of all layers to those of the first.
INLINE void add_layers(float4* quads, local float4* room) {
    const uint id = get_local_id(0);
    for (uint rest = GROUP / 2; rest >= DOWN * ACROSS; rest /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= rest && id < 2 * rest) {
#pragma unroll
            for (uint i = 0; i < QUADS; ++i) {
                room[i * GROUP / 2 + id - rest] = quads[i];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < rest) {
#pragma unroll
            for (uint i = 0; i < QUADS; ++i) {
                quads[i] += room[i * GROUP / 2 + id];
            }
        }
    }
}

// Each matrix is a buffer, its first element, and the distance between its stored rows. The groups of one part follow each
// other, have up to `part_slices` slices each, and write below the rows of the part before.
//
// NVIDIA's compiler would ignore the host's limit on registers if it knew the size of a group.
kernel
#ifndef LIMITS_REGISTERS
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif
void sgemm(global float* c, long c_first, long ldc, global const float* a, long a_first, long lda, global const float* b,
           long b_first, long ldb, long m, long n, long k, int part_slices, float alpha, float beta) {
    local float4 room[2 * SLICES_LEN > LAYERS_LEN ? 2 * SLICES_LEN : LAYERS_LEN];
    const uint id = get_local_id(0) % GROUP;
    const uint tiles_across = (n + WIDTH - 1) / WIDTH;
    const uint tiles = tiles_across * (uint)((m + HEIGHT - 1) / HEIGHT);
    const uint tile = (uint)get_group_id(0) % tiles, part = (uint)get_group_id(0) / tiles;
    const long top = (long)(tile / tiles_across) * HEIGHT;
    const long left = (long)(tile % tiles_across) * WIDTH;

    // The very first slice starts with enough zeros to leave whole ones.
    const long all_slices = max((k + DEPTH - 1) / DEPTH, 1L);
    const long first_term = k - (all_slices - (long)part * part_slices) * DEPTH;
    const int zeros = max(-first_term, 0L);
    Fetcher from_a, from_b;
    fetch_first(&from_a, FACTOR_A, a + a_first, lda, top, m, first_term, zeros);
    fetch_first(&from_b, FACTOR_B, b + b_first, ldb, left, n, first_term, zeros);
    store_slice(&from_a, FACTOR_A, room);
    store_slice(&from_b, FACTOR_B, room + DEPTH * A_PITCH);
    barrier(CLK_LOCAL_MEM_FENCE);

    // The work-item has the quads of rows y and y + DOWN, and of columns x and x + ACROSS. Each 32 work-items form a block of
    // 4 by 8, which reads the fewest different quads. Where k is short, writing C counts for more, and single floats are
    // written best along whole rows.
    const uint layer = id / (DOWN * ACROSS), cell = id % (DOWN * ACROSS), strip = min(ACROSS, 8);
    const bool is_along_rows = B_SPREAD && k <= 128;
    const uint x = is_along_rows ? cell % ACROSS : cell / (strip * DOWN) * strip + cell % strip;
    const uint y = is_along_rows ? cell / ACROSS : cell / strip % DOWN;
    const uint in_a = layer * A_PITCH + y, in_b = DEPTH * A_PITCH + layer * B_PITCH + x;
    float sums[ROWS * COLUMNS];
#pragma unroll
    for (uint i = 0; i < ROWS * COLUMNS; ++i) {
        sums[i] = 0;
    }

    uint side = 0;
#pragma unroll 1
    for (int slices = min(all_slices - (long)part * part_slices, (long)part_slices); slices > 1; --slices) {
        fetch_next(&from_a, FACTOR_A, lda);
        fetch_next(&from_b, FACTOR_B, ldb);
        multiply_slices(sums, room + side + in_a, room + side + in_b);
        side ^= SLICES_LEN;
        store_slice(&from_a, FACTOR_A, room + side);
        store_slice(&from_b, FACTOR_B, room + side + DEPTH * A_PITCH);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    multiply_slices(sums, room + side + in_a, room + side + in_b);

    float4 quads[QUADS];
#pragma unroll
    for (uint i = 0; i < QUADS; ++i) {
        quads[i] = (float4)(sums[4 * i], sums[4 * i + 1], sums[4 * i + 2], sums[4 * i + 3]);
    }
    add_layers(quads, room);
#pragma unroll
    for (uint i = 0; i < QUADS; ++i) {
        const uint own_row = i / (COLUMNS / 4);
        const long row = top + LINE_AT((own_row / 4 * DOWN + y) * 4 + own_row % 4, HEIGHT, A_SPREAD);
        const long column = left + LINE_AT((i % (COLUMNS / 4) * ACROSS + x) * 4, WIDTH, B_SPREAD);
        if (layer == 0 && row < m && column < n) {
            update_quad(c + c_first + (part * m + row) * ldc + column, B_SPREAD ? WIDTH / 4 : 1, quads[i], n - column, alpha, beta);
        }
    }
}

// Gives each of the first `count` work-items the sum of its own value and those of every `count`th after it.
INLINE float4 add_lanes(float4 sum, uint count, local float4* sums) {
    const uint id = get_local_id(0);
    for (uint rest = GROUP / 2; rest >= count; rest /= 2) {
        sums[id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += id < rest ? sums[id + rest] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum;
}

// A product of one row and one column would leave 15 of a tile's 16 sums unused. The terms lie `a_step` and `b_step` apart, and
// each group writes a part.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void dot_parts(global float4* parts, global const float* a, long a_first, long a_step, global const float* b, long b_first,
               long b_step, long k) {
    local float4 sums[GROUP];
    float sum = 0;
#pragma unroll 8
    for (long term = get_global_id(0); term < k; term += get_global_size(0)) {
        sum += a[a_first + term * a_step] * b[b_first + term * b_step];
    }
    const float4 part = add_lanes((float4)(sum, 0, 0, 0), 1, sums);
    if (get_local_id(0) == 0) {
        parts[get_group_id(0)] = part;
    }
}

// Updates C from `count` parts, whose rows are padded to whole quads. `lanes` work-items, a power of two, share a quad.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void add_parts(global float* c, long c_first, long ldc, global const float4* parts, uint m, uint n, uint count, uint lanes,
               float alpha, float beta) {
    local float4 sums[GROUP];
    const uint id = get_local_id(0);
    const uint across = (n + 3) / 4, per_group = GROUP / lanes;
    const uint quad = get_group_id(0) * per_group + id % per_group;
    float4 sum = 0;
#pragma unroll 4
    for (uint part = quad < m * across ? id / per_group : count; part < count; part += lanes) {
        sum += parts[(ulong)part * m * across + quad];
    }
    sum = add_lanes(sum, per_group, sums);
    if (id < per_group && quad < m * across) {
        update_quad(c + c_first + quad / across * ldc + quad % across * 4, 1, sum, n - quad % across * 4, alpha, beta);
    }
}
