#pragma once

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "oclpp needs C++20: set cpp_std=c++20 in your Meson project, or compile with -std=c++20"
#endif

// The public headers use only names from OpenCL 1.2, so a program may choose any target from 120 up.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#if !defined(_WIN32)
#define OCLPP_API [[gnu::visibility("default")]]
#elif defined(OCLPP_BUILDING_DLL)
#define OCLPP_API [[gnu::dllexport]]
#else
#define OCLPP_API
#endif

// For the libraries that are built on the core one.
#if defined(_WIN32) && defined(OCLPP_BUILDING_MODULE_DLL)
#define OCLPP_MODULE_API [[gnu::dllexport]]
#else
#define OCLPP_MODULE_API OCLPP_API
#endif

// For the few small functions on the path of a kernel launch, which only fold away when inlined.
#if defined(__GNUC__)
#define OCLPP_INLINE __attribute__((always_inline)) inline
#else
#define OCLPP_INLINE inline
#endif

namespace oclpp {

/// The library's version, as "major.minor.patch".
OCLPP_API const char* version() noexcept;

} // namespace oclpp
