#pragma oclpp generic(T)

kernel void axpy(global T* y, global const T* x, T a) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}
