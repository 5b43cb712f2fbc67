#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl_icd.h>

namespace oclpp::test {

/// What the test layer exports, as `oclpp_test_layer`.
struct LayerTables {
    /// The real driver. Null until the loader has taken the layer on.
    const cl_icd_dispatch* driver = nullptr;
    /// An entry that a test sets is called in place of the driver's.
    cl_icd_dispatch hooks{};
};

} // namespace oclpp::test
