#pragma once

// What a loader layer is made of. layer.cpp has the two functions that the loader looks for.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

/// Each layer defines this. `table` starts as a copy of the layer or driver below, and is what programs call.
/// It is hidden, so that each of several layers in one process gets its own.
#ifndef _WIN32
[[gnu::visibility("hidden")]]
#endif
void install_layer(cl_icd_dispatch& table);
