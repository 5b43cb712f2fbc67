// llvm-spirv turns a call of this into a specialisation constant, given its id and its default.
#define SPEC_CONSTANT(T) T __attribute__((overloadable)) __spirv_SpecConstant(int id, T otherwise)
SPEC_CONSTANT(int);
SPEC_CONSTANT(long);
SPEC_CONSTANT(float);
SPEC_CONSTANT(bool);

kernel void constants(global long* whole, global float* fraction) {
    whole[0] = __spirv_SpecConstant(1, 10);
    whole[1] = __spirv_SpecConstant(2, 20L);
    whole[2] = __spirv_SpecConstant(3, (bool)false) ? 1 : 0;
    *fraction = __spirv_SpecConstant(4, 0.5f);
}

kernel void scale(global uint* data, uint factor) {
    data[get_global_id(0)] *= factor;
}

kernel void shift(global int* data, int amount) {
    data[get_global_id(0)] += amount;
}

int triple(int x) {
    return 3 * x;
}
