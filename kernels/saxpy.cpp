#include <oclpp/kernels/saxpy.hpp>

#include "saxpy.cl.hpp"

namespace oclpp::kernels {
namespace {

bool is_aligned(const Buffer<float>& buffer) {
    return reinterpret_cast<std::uintptr_t>(buffer.mem_info<MemInfo::host_ptr>()) % alignof(float4) == 0;
}

} // namespace

Saxpy::Saxpy(const Queue& queue, Site site) {
    const Program program = Program::builder().src(saxpy_source, "saxpy.cl").build(queue.context(), site);
    auto builder = Kernel::builder().program(program).queue(queue);
    aligned_ = builder.name("saxpy").build(site);
    unaligned_ = builder.name("saxpy_unaligned").build(site);
}

KernelCmd Saxpy::operator()(const Buffer<float>& y, const Buffer<float>& x, float a, Site site) const {
    const std::uint64_t n = y.len();
    if (x.len() != n) {
        throw Error(CL_INVALID_VALUE,
                    "saxpy needs buffers of one length, but y has " + std::to_string(n) +
                        " elements and x has " + std::to_string(x.len()),
                    site);
    }
    if (is_aligned(y) && is_aligned(x)) {
        return aligned_.cmd().args(y, x, a, n).for_each((n + 3) / 4);
    }
    return unaligned_.cmd().args(y, x, a).for_each(n);
}

} // namespace oclpp::kernels
