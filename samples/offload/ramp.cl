// With no pragma, a file is plain, and its kernels are always in the bundle.
kernel void ramp(global float* values) {
    values[get_global_id(0)] = get_global_id(0);
}
