// A Gaussian blur is one along the rows and then one along the columns, which takes 2 * (2 * radius + 1) reads
// for a pixel in place of (2 * radius + 1) squared. `weights[i]` is for the two pixels at distance i. Between
// the two kernels the pixels are floats, so that they are rounded only once. Launch an item for each pixel.

constant sampler_t repeat_edges = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blur_rows(global float4* to, read_only image2d_t from, global const float* weights, int radius) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = weights[0] * read_imagef(from, repeat_edges, (int2)(x, y));
    for (int i = 1; i <= radius; ++i) {
        sum += weights[i] * read_imagef(from, repeat_edges, (int2)(x - i, y));
        sum += weights[i] * read_imagef(from, repeat_edges, (int2)(x + i, y));
    }
    to[(size_t)y * get_image_width(from) + x] = sum;
}

kernel void blur_columns(write_only image2d_t to, global const float4* from, global const float* weights,
                         int radius) {
    const int x = get_global_id(0), y = get_global_id(1);
    const size_t width = get_image_width(to);
    const int last_row = get_image_height(to) - 1;
    float4 sum = weights[0] * from[y * width + x];
    for (int i = 1; i <= radius; ++i) {
        sum += weights[i] * from[max(y - i, 0) * width + x];
        sum += weights[i] * from[min(y + i, last_row) * width + x];
    }
    write_imagef(to, (int2)(x, y), sum);
}
