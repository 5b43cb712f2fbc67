#pragma oclpp generic(T)
#include "square.h"

kernel void square_all(global T* values) {
    values[get_global_id(0)] = SQUARE(values[get_global_id(0)]);
}
