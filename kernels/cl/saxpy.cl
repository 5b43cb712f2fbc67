// y[i] = a * x[i] + y[i] for i < n.
//
// Each work-item takes four elements, since 16-byte accesses are what it takes to saturate a GPU's memory.
// Launch it with one item for each four elements or part of four. The pointers must be aligned to 16 bytes,
// as the start of every buffer and sub-buffer is.
kernel void saxpy_quads(global float* y, global const float* x, float a, ulong n) {
    const size_t quad = get_global_id(0);
    if (quad < n / 4) {
        global float4* y4 = (global float4*)y + quad;
        *y4 = a * ((global const float4*)x)[quad] + *y4;
    } else {
        for (ulong i = quad * 4; i < n; ++i) {
            y[i] = a * x[i] + y[i];
        }
    }
}

// The same, one element for each work-item, which a CPU's compiler turns into its widest vectors. It also
// serves buffers over host memory that is less aligned.
kernel void saxpy_singles(global float* y, global const float* x, float a) {
    const size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
