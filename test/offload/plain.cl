kernel void add(global int* values, int amount) {
    values[get_global_id(0)] += amount;
}

kernel void never_named(global int* values) {
    values[get_global_id(0)] = BASE;
}
