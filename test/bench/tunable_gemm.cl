// C = A * B for square matrices whose side N is a multiple of the tiles' sides. A group has a tile of TILE_M by TILE_N, walks
// along k in slices of TILE_K, and gives each work-item ITEM_M by ITEM_N sums, in runs of RUN columns.
#define ACROSS (TILE_N / ITEM_N)
#define DOWN (TILE_M / ITEM_M)
#define GROUP (ACROSS * DOWN)

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void gemm(global float* c, global const float* a, global const float* b) {
    local float of_a[TILE_K][TILE_M + PAD] __attribute__((aligned(16)));
    local float of_b[TILE_K][TILE_N] __attribute__((aligned(16)));
    const int id = get_local_id(0), x = id % ACROSS * RUN, y = id / ACROSS * ITEM_M;
    const int top = get_group_id(0) / (N / TILE_N) * TILE_M, left = get_group_id(0) % (N / TILE_N) * TILE_N;
    float sums[ITEM_M][ITEM_N] = {{0}};
    for (int done = 0; done < N; done += TILE_K) {
        for (int i = id; i < TILE_M * TILE_K; i += GROUP) {
            of_a[i % TILE_K][i / TILE_K] = a[(top + i / TILE_K) * N + done + i % TILE_K];
        }
        for (int i = id; i < TILE_N * TILE_K; i += GROUP) {
            of_b[i / TILE_N][i % TILE_N] = b[(done + i / TILE_N) * N + left + i % TILE_N];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll UNROLL
        for (int k = 0; k < TILE_K; ++k) {
#pragma unroll
            for (int i = 0; i < ITEM_M * ITEM_N; ++i) {
                const int column = i % ITEM_N;
                sums[i / ITEM_N][column] += of_a[k][y + i / ITEM_N] * of_b[k][column / RUN * ACROSS * RUN + x + column % RUN];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < ITEM_M * ITEM_N; ++i) {
        const int column = i % ITEM_N;
        c[(top + y + i / ITEM_N) * N + left + column / RUN * ACROSS * RUN + x + column % RUN] = sums[i / ITEM_N][column];
    }
}
