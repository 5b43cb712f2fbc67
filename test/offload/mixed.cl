#pragma oclpp generic(T)

typedef struct {
    float mass;
    int count;
} Body;

kernel void spread(global T* out, T value) {
    out[get_global_id(0)] = value;
}

kernel void swap_pairs(global T pairs[][2]) {
    const T first = pairs[get_global_id(0)][0];
    pairs[get_global_id(0)][0] = pairs[get_global_id(0)][1];
    pairs[get_global_id(0)][1] = first;
}

// The same name as in generic.cl, told apart by the number of parameters.
kernel void describe(global long* out) {
    out[0] = -(long)sizeof(T);
}

#define MOVER(direction, step)                                                                               \
    kernel void move_##direction(global T* out, global const T* in) {                                        \
        out[get_global_id(0) + step] = in[get_global_id(0)];                                                 \
    }
MOVER(up, 1)
