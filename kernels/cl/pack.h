// Sixteen bytes of elements of type T. It takes accesses of this size to saturate a GPU's memory.
#pragma once

#include "vector_of.h"

#define PACK_LEN (16 / sizeof(T))

typedef char16 char_pack;
typedef uchar16 uchar_pack;
typedef short8 short_pack;
typedef ushort8 ushort_pack;
typedef int4 int_pack;
typedef uint4 uint_pack;
typedef long2 long_pack;
typedef ulong2 ulong_pack;
typedef float4 float_pack;
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double2 double_pack;
#endif
typedef VECTOR_OF(T, _pack) PackVector;

typedef union {
    PackVector all;
    T at[PACK_LEN];
} Pack;

// Every buffer and sub-buffer starts on a pack, except one over host memory that doesn't.
static bool starts_on_pack(global const T* elements) {
    return (size_t)elements % sizeof(Pack) == 0;
}
