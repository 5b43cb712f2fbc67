// Exits with 0 if the OpenCL loader knows the variable that names layers. The one that comes with CUDA
// doesn't.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>

#include <fstream>
#include <sstream>

int main() {
    Dl_info loader{};
    if (dladdr(reinterpret_cast<void*>(&clGetPlatformIDs), &loader) == 0) {
        return 2;
    }
    std::ostringstream bytes;
    bytes << std::ifstream(loader.dli_fname, std::ios::binary).rdbuf();
    return bytes.str().find("OPENCL_LAYERS") == std::string::npos ? 1 : 0;
}
