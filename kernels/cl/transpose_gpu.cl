// A group turns a square tile over in local memory, so that it both reads and writes global memory along rows.

// The rows of the tile that the group covers at a time, and how many times it takes.
#define STRIDE (GROUP / TILE)
#define STEPS (TILE / STRIDE)

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void transpose(global T* y, global const T* x, ulong rows, ulong columns) {
    // The extra column puts the elements of each column into different banks.
    local T tile[TILE][TILE + 1];
    const uint across = get_local_id(0) % TILE;
    const uint down = get_local_id(0) / TILE;
    // Neighbouring groups write neighbouring tiles, since scattered writes cost more than scattered reads.
    const uint tiles_down = (rows + TILE - 1) / TILE;
    const ulong top = (ulong)((uint)get_group_id(0) % tiles_down) * TILE;
    const ulong left = (ulong)((uint)get_group_id(0) / tiles_down) * TILE;
    const uint height = min(rows - top, (ulong)TILE);
    const uint width = min(columns - left, (ulong)TILE);

    // Repeating the edge, where a branch would skip it, lets all the loads be under way at once.
    global const T* from = x + top * columns + left + min(across, width - 1);
#pragma unroll
    for (uint i = 0; i < STEPS; ++i) {
        tile[i * STRIDE + down][across] = from[min(i * STRIDE + down, height - 1) * columns];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    global T* to = y + (left + down) * rows + top + across;
#pragma unroll
    for (uint i = 0; i < STEPS; ++i) {
        if (across < height && i * STRIDE + down < width) {
            to[i * STRIDE * rows] = tile[across][i * STRIDE + down];
        }
    }
}
