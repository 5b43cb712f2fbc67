// A Gaussian blur of a small RADIUS in one launch, for GPUs. A group walks down a strip of GROUP columns, RUN rows at a time.
// It blurs those along the rows into local memory, and then each work-item blurs one column of them. So a pixel is read and
// written about once, and nearly all the work is multiplications of values that are in registers.

#define TAPS (2 * RADIUS + 1)
#define WEIGHT(tap) weights[abs((int)(tap) - RADIUS)]
// The gaps put the runs of neighbouring work-items into different banks.
#define PADDED(column) ((column) + (column) / RUN)

constant sampler_t repeat_edges = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// The groups of one row of groups write `height` rows. `weights[i]` is for the two pixels at distance i.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void blur_strips(write_only image2d_t to, read_only image2d_t from, float16 all_weights, int height) {
    local float4 rows[RUN][PADDED(GROUP)];
    const float* weights = (const float*)&all_weights;
    const int id = get_local_id(0);
    const int left = get_group_id(0) * GROUP, top = get_group_id(1) * height;
    const int bottom = left + id < get_image_width(to) ? min(top + height, get_image_height(to)) : top;
    const int own_row = id % RUN, own_run = id - own_row;

    // `pending[i]` is what the rows so far give to the pixel that lacks i + 1 more of them.
    float4 pending[TAPS];
#pragma unroll
    for (int i = 0; i < TAPS; ++i) {
        pending[i] = 0;
    }
    for (int y = top - RADIUS; y < top + height + RADIUS; y += RUN) {
        // Along the rows, a work-item has RUN neighbours, which share most of what they read.
        float4 run[RUN];
#pragma unroll
        for (int i = 0; i < RUN + 2 * RADIUS; ++i) {
            const float4 pixel = read_imagef(from, repeat_edges, (int2)(left + own_run - RADIUS + i, y + own_row));
#pragma unroll
            for (int x = 0; x < RUN; ++x) {
                if (i >= x && i - x < TAPS) {
                    run[x] = i == x ? WEIGHT(0) * pixel : run[x] + WEIGHT(i - x) * pixel;
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int x = 0; x < RUN; ++x) {
            rows[own_row][PADDED(own_run) + x] = run[x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int row = 0; row < RUN; ++row) {
            const float4 pixel = rows[row][PADDED(id)];
            const float4 finished = pending[0] + WEIGHT(0) * pixel;
#pragma unroll
            for (int i = 1; i < TAPS; ++i) {
                pending[i - 1] = i == TAPS - 1 ? WEIGHT(i) * pixel : pending[i] + WEIGHT(i) * pixel;
            }
            if (y + row - RADIUS >= top && y + row - RADIUS < bottom) {
                write_imagef(to, (int2)(left + id, y + row - RADIUS), finished);
            }
        }
    }
}
