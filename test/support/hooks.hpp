#pragma once

// A program that links hooks.cpp has some of the loader's functions replaced by ones that it can redirect.

#include <oclpp/base/config.hpp>

#include <CL/cl_icd.h>

namespace oclpp::test {

/// An entry that a test sets is called in place of the loader's function.
cl_icd_dispatch& installed_hooks();
/// The loader's own functions, for those that can be hooked.
const cl_icd_dispatch& driver();

} // namespace oclpp::test
