#define CL_HPP_ENABLE_EXCEPTIONS
#include <oclpp/core.hpp>

#include "peers.hpp"

#include <boost/compute/command_queue.hpp>

namespace compute = boost::compute;

std::vector<oclpp::measure::Peer> peers() {
    return {{"CLHPP",
             [](cl_command_queue queue, cl_mem memory, std::span<const std::byte> host) {
                 cl::CommandQueue(queue, true)
                     .enqueueWriteBuffer(cl::Buffer(memory, true), CL_TRUE, 0, host.size(), host.data());
             },
             [](cl_command_queue queue, cl_mem memory, std::span<std::byte> host) {
                 cl::CommandQueue(queue, true)
                     .enqueueReadBuffer(cl::Buffer(memory, true), CL_TRUE, 0, host.size(), host.data());
             },
             [](cl_command_queue raw_queue, cl_kernel kernel, cl_mem memory, int count) {
                 cl::CommandQueue queue(raw_queue, true);
                 const cl::Buffer data(memory, true);
                 cl::KernelFunctor<cl::Buffer, cl::Buffer, cl::Buffer, float> functor(
                     cl::Kernel(kernel, true));
                 for (int i = 0; i < count; ++i) {
                     functor(cl::EnqueueArgs(queue, cl::NDRange(1)), data, data, data, static_cast<float>(i));
                 }
             }},
            {"Boost.Compute",
             [](cl_command_queue queue, cl_mem memory, std::span<const std::byte> host) {
                 compute::command_queue(queue).enqueue_write_buffer(compute::buffer(memory), 0, host.size(),
                                                                    host.data());
             },
             [](cl_command_queue queue, cl_mem memory, std::span<std::byte> host) {
                 compute::command_queue(queue).enqueue_read_buffer(compute::buffer(memory), 0, host.size(),
                                                                   host.data());
             },
             [](cl_command_queue raw_queue, cl_kernel raw_kernel, cl_mem memory, int count) {
                 compute::command_queue queue(raw_queue);
                 compute::kernel kernel(raw_kernel);
                 const compute::buffer data(memory);
                 for (int i = 0; i < count; ++i) {
                     kernel.set_args(data, data, data, static_cast<float>(i));
                     queue.enqueue_1d_range_kernel(kernel, 0, 1, 0);
                 }
             }}};
}
