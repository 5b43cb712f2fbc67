// Usage: many_kernels C|oclpp COUNT. Builds a program of 40 kernels with typedefs, launches COUNT of them,
// and checks the result.
#include <oclpp/oclpp.hpp>

#include <iostream>

namespace {

using namespace oclpp;

struct Range {
    float low;
    float high;
};
constexpr std::size_t len = 4096;
constexpr Range range{2, 3};

std::string name_of(int kernel) {
    return "step" + std::to_string(kernel);
}

std::string source() {
    std::string text =
        "typedef float real;\ntypedef uint count;\ntypedef struct { real low, high; } Range;\n";
    for (int kernel = 0; kernel < 40; ++kernel) {
        text += "kernel void " + name_of(kernel) +
                "(global real* x, Range range, count n) {\n"
                "    const size_t i = get_global_id(0);\n"
                "    if (i < n) x[i] = clamp(pow(fabs(sin(x[i])), " +
                std::to_string(kernel) + ".5f), range.low, range.high);\n}\n";
    }
    return text;
}

float with_oclpp(const Device& device, int launched) {
    const Context context = Context::builder().device(device).build();
    const Queue queue = Queue::builder().context(context).build();
    const Program program = Program::builder().src(source()).build(context);
    const auto x = Buffer<float>::from_slice(queue, std::vector<float>(len));
    for (int kernel = 0; kernel < launched; ++kernel) {
        Kernel::builder()
            .program(program)
            .name(name_of(kernel))
            .queue(queue)
            .build()
            .cmd()
            .args(x, range, uint{len})
            .global_work_size(len)
            .enq();
    }
    return x.read_vec().back();
}

/// A call that fails shows in the result.
float with_c(cl_device_id device, int launched) {
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    const std::string text = source();
    const char* start = text.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &start, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    std::vector<float> host(len);
    cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, len * sizeof(float), host.data(), nullptr);
    const cl_uint count = len;
    std::vector<cl_kernel> kernels;
    for (int index = 0; index < launched; ++index) {
        cl_kernel kernel = kernels.emplace_back(clCreateKernel(program, name_of(index).c_str(), nullptr));
        clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&x));
        clSetKernelArg(kernel, 1, sizeof range, &range);
        clSetKernelArg(kernel, 2, sizeof count, &count);
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &len, nullptr, 0, nullptr, nullptr);
    }
    clEnqueueReadBuffer(queue, x, CL_TRUE, 0, len * sizeof(float), host.data(), 0, nullptr, nullptr);
    for (cl_kernel kernel : kernels) {
        clReleaseKernel(kernel);
    }
    clReleaseMemObject(x);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return host.back();
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv, argv + argc);
    const Device device = Device::select();
    const int launched = std::stoi(words.at(2));
    const float result =
        words.at(1) == "C" ? with_c(device.handle(), launched) : with_oclpp(device, launched);
    return result == range.low ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
