#pragma once

// What the benchmarks of graphics interop share. A frame is an acquire, a kernel over all of an object, and a
// release.

#include "measure/measure.hpp"
#include "report.hpp"

#include <iostream>
#include <memory>
#include <sstream>

namespace oclpp::frames {

using Handover = cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);

/// The kernels, and the plain calls around them.
class Work {
public:
    explicit Work(const Context& context) : queue(Queue::builder().context(context).build()) {}

    template <class Function>
    [[nodiscard]] Function extension(const char* name) const {
        return reinterpret_cast<Function>(
            clGetExtensionFunctionAddressForPlatform(queue.context().platform().handle(), name));
    }

    /// Adds 1 to each element of a buffer, or paints an image.
    template <class Object>
    void launch(const Object& object, const Dims& size) const {
        ours_.at(size.rank() - 1).cmd().args(object).global_work_size(size).enq();
    }
    void launch_plainly(cl_mem object, const Dims& size) const {
        cl_kernel kernel = plain_.at(size.rank() - 1).handle();
        measure::must(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&object)));
        measure::must(clEnqueueNDRangeKernel(raw_queue.handle(), kernel, static_cast<cl_uint>(size.rank()),
                                             nullptr, size.padded(1).data(), nullptr, 0, nullptr, nullptr));
    }

    void plain_frame(Handover acquire, Handover release, cl_mem object, const Dims& size) const {
        measure::must(acquire(raw_queue.handle(), 1, &object, 0, nullptr, nullptr));
        launch_plainly(object, size);
        measure::must(release(raw_queue.handle(), 1, &object, 0, nullptr, nullptr));
        measure::must(clFinish(raw_queue.handle()));
    }
    void plain_imported_frame(cl_mem object, const Dims& size) const {
        plain_frame(acquire_imported_, release_imported_, object, size);
    }

    Queue queue;
    Queue raw_queue = Queue::builder().context(queue.context()).build();

private:
    [[nodiscard]] std::array<Kernel, 2> kernels() const {
        const Program program = Program::builder()
                                    .src(R"(
            kernel void add(global uint* data) { data[get_global_id(0)] += 1; }
            kernel void paint(write_only image2d_t to) {
                const int2 at = (int2)(get_global_id(0), get_global_id(1));
                write_imagef(to, at, (float4)(at.x % 256, at.y % 256, 7, 255) / 255);
            })")
                                    .build(queue.context());
        const auto builder = Kernel::builder().program(program).queue(queue);
        return {KernelBuilder(builder).name("add").build(), KernelBuilder(builder).name("paint").build()};
    }

    std::array<Kernel, 2> ours_ = kernels();
    std::array<Kernel, 2> plain_ = kernels();
    Handover acquire_imported_ = extension<Handover>("clEnqueueAcquireExternalMemObjectsKHR");
    Handover release_imported_ = extension<Handover>("clEnqueueReleaseExternalMemObjectsKHR");
};

/// Prints a line. `limit` is the target for the ratio; 0 if there is none.
inline void compare(const std::string& name, double limit, const Callback<void()>& ours,
                    const Callback<void()>& plain, const std::string& plain_name = "plain calls") {
    const std::vector<double> times = measure::race({ours, plain}, 0.7);
    bench::print_against_limit({name, "ms", times[0] * 1e3, plain_name, times[1] * 1e3}, limit);
}

inline std::string name_of(std::string_view api, const Dims& size, InteropPath path) {
    std::ostringstream text;
    text << api << ' '
         << (size.rank() == 1 ? "buffer " + measure::size_name(4 * size.len()) : "image " + to_string(size))
         << ", " << path;
    return text.str();
}

/// A buffer of 64 MiB, which has the targets, a small one, and an image of 64 MiB.
inline std::array<Dims, 3> sizes() {
    return {Dims(std::size_t{16} << 20U), Dims(std::size_t{16} << 10U), Dims(4096, 4096)};
}

} // namespace oclpp::frames
