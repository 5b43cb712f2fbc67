// Launches a kernel with four arguments, one changing, for callgrind. Usage: launch_loop WAY COUNT
#define CL_HPP_ENABLE_EXCEPTIONS
#include <oclpp/core.hpp>

#include <map>

using namespace oclpp;

namespace {

struct Job {
    Queue queue;
    Kernel kernel;
    Buffer<float> a, b, c;
    int count;
};

void with_args(const Job& job) {
    for (int i = 0; i < job.count; ++i) {
        job.kernel.cmd().args(job.a, job.b, job.c, static_cast<float>(i)).global_work_size(64).enq();
    }
}

void with_set_arg(const Job& job) {
    const Kernel kernel = Kernel::builder()
                              .program(job.kernel.program())
                              .name("k")
                              .queue(job.queue)
                              .args(job.a, job.b, job.c)
                              .global_work_size(64)
                              .build();
    for (int i = 0; i < job.count; ++i) {
        kernel.set_arg(3, static_cast<float>(i));
        kernel.enq();
    }
}

void with_new_buffer(const Job& job) {
    for (int i = 0; i < job.count; ++i) {
        job.kernel.cmd().args(job.a, job.b, i % 2 == 0 ? job.b : job.c, 1.0F).global_work_size(64).enq();
    }
}

template <class Param>
void with_functor(const Job& job) {
    cl::CommandQueue queue = as_core(job.queue);
    const std::array buffers{as_core(job.a), as_core(job.b), as_core(job.c)};
    cl::KernelFunctor<Param, Param, Param, float> functor(as_core(job.kernel));
    for (int i = 0; i < job.count; ++i) {
        functor(cl::EnqueueArgs(queue, cl::NDRange(64)), buffers[0], buffers[1], buffers[2],
                static_cast<float>(i));
    }
}

void with_c(const Job& job) {
    cl_command_queue queue = job.queue.handle();
    cl_kernel kernel = job.kernel.handle();
    const std::array buffers{job.a.handle(), job.b.handle(), job.c.handle()};
    const std::size_t size = 64;
    for (int i = 0; i < job.count; ++i) {
        for (cl_uint index = 0; index < 3; ++index) {
            clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<const void*>(&buffers[index]));
        }
        const auto value = static_cast<float>(i);
        clSetKernelArg(kernel, 3, sizeof value, &value);
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr, nullptr);
    }
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    const std::map<std::string, void (*)(const Job&)> ways{{"args", with_args},
                                                           {"set_arg", with_set_arg},
                                                           {"buffer", with_new_buffer},
                                                           {"KernelFunctor", with_functor<cl::Buffer>},
                                                           {"references", with_functor<const cl::Buffer&>},
                                                           {"C", with_c}};
    const auto pq =
        ProQue::builder()
            .src("kernel void k(global float* a, global const float* b, global const float* c, float f) {}")
            .build();
    const auto buffer = [&] { return Buffer<float>::with_capacity(pq.queue(), 64); };
    ways.at(words.at(1))(
        {pq.queue(), pq.kernel_builder("k").build(), buffer(), buffer(), buffer(), std::stoi(words.at(2))});
}
