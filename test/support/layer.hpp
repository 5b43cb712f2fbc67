#pragma once

// What a loader layer is made of. layer.cpp has the two functions that the loader looks for.

#include <CL/cl_icd.h>

/// Each layer defines this. `table` starts as a copy of the layer or driver below, and is what programs call.
void install_layer(cl_icd_dispatch& table);
