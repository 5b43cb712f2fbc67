#pragma oclpp generic(T, TILE)

// y = a * x + y, with TILE elements for each work-item.
kernel void axpy(global T* y, global const T* x, T a, ulong n) {
    const size_t first = get_global_id(0) * TILE;
    for (size_t i = first; i < first + TILE && i < n; ++i) {
        y[i] += a * x[i];
    }
}
