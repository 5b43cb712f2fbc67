#pragma oclpp generic(T, FACTOR)

kernel void scale(global T* values) {
    values[get_global_id(0)] *= (T)FACTOR;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void describe(global long* out) {
    out[0] = sizeof(T);
    out[1] = FACTOR;
#if FACTOR < 0
    out[2] = -BASE;
#else
    out[2] = BASE;
#endif
}
