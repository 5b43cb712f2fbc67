// Launches a kernel with four arguments again and again, for callgrind. Usage: launch_loop WAY COUNT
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

void with_new_size(const Job& job) {
    for (int i = 0; i < job.count; ++i) {
        const auto size = 64 * static_cast<std::size_t>(1 + (i & 63));
        job.kernel.cmd().args(job.a, job.b, job.c, 1.0F).global_work_size(size).local_work_size(64).enq();
    }
}

void with_new_size_and_scalar(const Job& job) {
    for (int i = 0; i < job.count; ++i) {
        job.kernel.cmd().args(job.a, job.b, job.c, static_cast<float>(i)).global_work_size(1 + i).enq();
    }
}

void with_new_count(const Job& job) {
    for (int i = 0; i < job.count; ++i) {
        job.kernel.cmd().args(job.a, job.b, job.c, 1.0F).for_each(256 * (1 + i)).enq();
    }
}

void in_chain(const Job& job) {
    Chain chain;
    for (int step = 0; step < 16; ++step) {
        chain.then(job.kernel.cmd().args(job.a, job.b, job.c, static_cast<float>(step)).global_work_size(64));
    }
    for (int i = 0; i < job.count; i += 16) {
        chain.enq();
    }
}

void in_chain_of_bound(const Job& job) {
    Chain chain;
    for (int step = 0; step < 16; ++step) {
        chain.then(Kernel::builder()
                       .program(job.kernel.program())
                       .name("k")
                       .queue(job.queue)
                       .args(job.a, job.b, job.c, 1.0F)
                       .global_work_size(64)
                       .build()
                       .cmd());
    }
    for (int i = 0; i < job.count; i += 16) {
        chain.enq();
    }
}

/// Another queue has a command that is not known to be over, and that reads the same memory.
template <void (*Loop)(const Job&)>
void beside_another_queue(const Job& job) {
    const Queue other = Queue::builder().context(job.queue.context()).build();
    const auto out = Buffer<float>::with_capacity(other, 64);
    job.kernel.cmd().args(out, job.b, job.c, 1.0F).global_work_size(64).queue(other).enq();
    Loop(job);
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
    const std::map<std::string, void (*)(const Job&)> ways{
        {"args", with_args},
        {"set_arg", with_set_arg},
        {"buffer", with_new_buffer},
        {"size", with_new_size},
        {"size and scalar", with_new_size_and_scalar},
        {"for_each", with_new_count},
        {"queues", beside_another_queue<with_args>},
        {"chain", in_chain},
        {"bound chain", in_chain_of_bound},
        {"chain and queues", beside_another_queue<in_chain>},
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
