// Kernels get their elements of type T from the code of an expression, which stands before them and defines these macros:
//
//   INPUT_PARAMETERS, INPUT_ARGUMENTS  what that code needs, as a list of parameters and of arguments
//   INPUT(i)                           the element at position i
//   INPUT_IS(y)                        whether the expression reads the buffer y
//   INPUT_HAS_PACKS                    whether INPUT_PACK may be used
//   INPUT_PACK(first, pack)            the pack of that number, counted from the element `first`, which starts a pack
//
// Results go to a buffer, unless the host has defined another output.
#pragma once

#ifndef OUTPUT
#define OUTPUT_PARAMETERS global T* y
#define OUTPUT_ARGUMENTS y
#define OUTPUT(i, value) (y[i] = (value))
// So several may be stored at once.
#define OUTPUT_IS_PLAIN 1
#else
#define OUTPUT_IS_PLAIN 0
#endif
