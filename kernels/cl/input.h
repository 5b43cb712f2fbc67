// Where reductions and scans get their elements of type T, and where a scan puts its results. These are the plain forms, for
// buffers. The algorithms define their own first, from the user's expression.
#pragma once

#ifndef INPUT
#define INPUT_PARAMETERS global const T* x
#define INPUT_ARGUMENTS x
#define INPUT(i) x[i]
#define INPUT_EIGHT(i) vload8(0, x + (i))
#define INPUT_IS(y) (x == (y))
// Whether INPUT_PACK may be used. It gives the pack of that number, counted from the element `first`, which starts a pack.
#define INPUT_HAS_PACKS starts_on_pack(x)
#define INPUT_PACK(first, pack) ((global const PackVector*)(x + (first)))[pack]
#else
#define INPUT_EIGHT(i) (T8)(INPUT(i), INPUT(i + 1), INPUT(i + 2), INPUT(i + 3), INPUT(i + 4), INPUT(i + 5), INPUT(i + 6), INPUT(i + 7))
#endif

#ifndef OUTPUT
#define OUTPUT_PARAMETERS global T* y
#define OUTPUT_ARGUMENTS y
#define OUTPUT(i, value) (y[i] = (value))
// So several may be stored at once.
#define OUTPUT_IS_PLAIN 1
#else
#define OUTPUT_IS_PLAIN 0
#endif
