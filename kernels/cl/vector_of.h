#pragma once

// VECTOR_OF(T, 8) is float8 if T is float. The second macro lets T expand before it is pasted.
#define VECTOR_OF(type, width) PASTED(type, width)
#define PASTED(type, width) type##width

// Clang warns that a vector wider than the CPU's changes how it is passed, though no such call leaves the program.
#if defined(__clang__) && __clang_major__ >= 11
#pragma clang diagnostic ignored "-Wpsabi"
#endif
