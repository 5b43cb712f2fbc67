// samples/quick_start.cpp, written with CLHPP, to compare the time they take to compile.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <cstdio>

int main() {
    const cl::Program program("kernel void add(global float* y, float a) { y[get_global_id(0)] += a; }",
                              true);
    std::vector<float> host(1 << 20);
    const cl::Buffer y(host.begin(), host.end(), false);
    cl::KernelFunctor<cl::Buffer, float>(program, "add")(cl::EnqueueArgs(cl::NDRange(host.size())), y, 10.0F);
    cl::copy(y, host.begin(), host.end());
    std::printf("y[200007] = %g\n", host[200007]);
}
