#pragma once

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "oclpp needs C++20: set cpp_std=c++20 in your Meson project, or compile with -std=c++20"
#endif

// The public headers use only names from OpenCL 1.2, so a program may choose any target from 120 up.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
// macOS has only the header of its framework, unless Khronos' headers have been installed.
#if !__has_include(<CL/cl.h>) && __has_include(<OpenCL/opencl.h>)
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#if !defined(_WIN32)
#define OCLPP_API [[gnu::visibility("default")]]
#elif defined(OCLPP_BUILDING_DLL)
#define OCLPP_API __declspec(dllexport)
#else
#define OCLPP_API
#endif

// For the libraries that are built on the core one.
#if defined(_WIN32) && defined(OCLPP_BUILDING_MODULE_DLL)
#define OCLPP_MODULE_API __declspec(dllexport)
#else
#define OCLPP_MODULE_API OCLPP_API
#endif

// OCLPP_INLINE is for the few small functions on the path of a kernel launch, which only fold away when they
// are inlined. The others keep rare cases off that path.
#if defined(__GNUC__) || defined(__clang__)
#define OCLPP_INLINE __attribute__((always_inline)) inline
#define OCLPP_NOINLINE __attribute__((noinline))
#define OCLPP_COLD __attribute__((cold, noinline))
#define OCLPP_NEVER_NULL __attribute__((returns_nonnull))
#else
#define OCLPP_INLINE inline
#define OCLPP_NOINLINE __declspec(noinline)
#define OCLPP_COLD __declspec(noinline)
#define OCLPP_NEVER_NULL
#endif

// Code that is compiled without exceptions can include the headers. An error then ends the program.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define OCLPP_TRY try
#define OCLPP_CATCH_ALL catch (...)
#else
#define OCLPP_TRY if (true)
#define OCLPP_CATCH_ALL else
#endif

namespace oclpp {

/// The library's version, as "major.minor.patch".
OCLPP_API const char* version() noexcept;

} // namespace oclpp
