#pragma oclpp generic(T, FACTOR)

kernel void scale(global T* values) {
    values[get_global_id(0)] += FACTOR;
}
