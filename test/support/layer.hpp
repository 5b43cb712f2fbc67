#pragma once

// What a loader layer is made of. layer.cpp has the two functions that the loader looks for.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

/// Each layer defines this. `table` starts as a copy of the layer or driver below, and is what programs call.
/// It is hidden, so that each of several layers in one process gets its own.
#ifndef _WIN32
[[gnu::visibility("hidden")]]
#endif
void install_layer(cl_icd_dispatch& table);

// These answer a query, whose last three arguments are also theirs.
inline cl_int answer_bytes(const void* from, std::size_t bytes, std::size_t room, void* to,
                           std::size_t* size) {
    if (to != nullptr && room < bytes) {
        return CL_INVALID_VALUE;
    }
    if (to != nullptr) {
        std::memcpy(to, from, bytes);
    }
    if (size != nullptr) {
        *size = bytes;
    }
    return CL_SUCCESS;
}

inline cl_int answer_text(const char* text, std::size_t room, void* to, std::size_t* size) {
    return answer_bytes(text, std::strlen(text) + 1, room, to, size);
}

[[noreturn]] inline void end_process(const char* reason) {
    (void)std::fputs(reason, stderr);
    (void)std::fputc('\n', stderr);
    std::abort();
}
