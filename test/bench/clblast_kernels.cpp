#include "peers.hpp"

#include <clblast.h>

namespace {

void must(clblast::StatusCode status) {
    oclpp::measure::must(static_cast<cl_int>(status));
}

std::size_t floats_in(cl_mem memory) {
    std::size_t bytes = 0;
    oclpp::measure::must(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr));
    return bytes / sizeof(float);
}

} // namespace

oclpp::measure::KernelPeer clblast_kernels() {
    using clblast::Layout;
    using clblast::Transpose;
    return {
        .name = "CLBlast",
        .saxpy = [](cl_command_queue queue, cl_mem y, cl_mem x,
                    float a) { must(clblast::Axpy(floats_in(x), a, x, 0, 1, y, 0, 1, &queue)); },
        .sum = [](cl_command_queue queue, cl_mem result,
                  cl_mem x) { must(clblast::Sum<float>(floats_in(x), result, 0, x, 0, 1, &queue)); },
        .sgemm =
            [](cl_command_queue queue, cl_mem c, cl_mem a, cl_mem b, std::size_t side) {
                must(clblast::Gemm(Layout::kRowMajor, Transpose::kNo, Transpose::kNo, side, side, side, 1.0F,
                                   a, 0, side, b, 0, side, 0.0F, c, 0, side, &queue));
            },
        .transpose =
            [](cl_command_queue queue, cl_mem y, cl_mem x, std::size_t side) {
                must(clblast::Omatcopy(Layout::kRowMajor, Transpose::kYes, side, side, 1.0F, x, 0, side, y, 0,
                                       side, &queue));
            },
    };
}
