// Counts the steps until z = z * z + c leaves the circle of radius 2. Launch an item for each pixel.

// Near the set's edge one rounding changes a count, and compilers differ in which operations they fuse.
#pragma OPENCL FP_CONTRACT OFF

kernel void mandelbrot(global uint* counts, ulong width, float left, float top, float pixel_size,
                       uint max_iterations) {
    const float c_re = left + (float)get_global_id(0) * pixel_size;
    const float c_im = top - (float)get_global_id(1) * pixel_size;
    float re = 0, im = 0;
    uint count = 0;
    for (; count < max_iterations && re * re + im * im <= 4; ++count) {
        const float next_re = re * re - im * im + c_re;
        im = 2 * re * im + c_im;
        re = next_re;
    }
    counts[get_global_id(1) * width + get_global_id(0)] = count;
}
