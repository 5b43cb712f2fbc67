#include "cuda_peers.hpp"

#include <cub/cub.cuh>
#include <cublas_v2.h>

#include <cstdio>
#include <cstdlib>

namespace cuda_peers {
namespace {

unsigned* words_in;
float* floats_in;
float* other_floats_in;
void* out;
void* scratch;
std::size_t scratch_bytes;
std::int64_t* number;
cublasHandle_t blas;

void must(int status) {
    if (status != 0) {
        std::fprintf(stderr, "a call of CUDA failed with %d\n", status);
        std::exit(1);
    }
}

void finish(int status) {
    must(status);
    must(cudaDeviceSynchronize());
}

/// Waits by reading the result, as a caller who needs it on the host would.
void read_number(int status) {
    must(status);
    std::int64_t on_host = 0;
    must(cudaMemcpy(&on_host, number, sizeof on_host, cudaMemcpyDeviceToHost));
}

struct Above {
    __device__ bool operator()(float value) const { return value > least; }
    float least;
};

} // namespace

void start(const unsigned* words, const float* floats, std::size_t len) {
    const std::size_t bytes = len * sizeof(float);
    scratch_bytes = 2 * bytes + (1 << 20);
    must(cudaMalloc(&words_in, bytes));
    must(cudaMalloc(&floats_in, bytes));
    must(cudaMalloc(&other_floats_in, bytes));
    must(cudaMalloc(&out, bytes));
    must(cudaMalloc(&scratch, scratch_bytes));
    must(cudaMalloc(&number, sizeof *number));
    must(cudaMemcpy(words_in, words, bytes, cudaMemcpyHostToDevice));
    must(cudaMemcpy(floats_in, floats, bytes, cudaMemcpyHostToDevice));
    must(cudaMemcpy(other_floats_in, floats, bytes, cudaMemcpyHostToDevice));
    must(cublasCreate(&blas));
}

void sum(std::size_t len) {
    finish(cub::DeviceReduce::Sum(scratch, scratch_bytes, floats_in, static_cast<float*>(out), int(len)));
}

void scan_words(std::size_t len) {
    finish(cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, words_in, static_cast<unsigned*>(out), int(len)));
}

void scan_floats(std::size_t len) {
    finish(cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, floats_in, static_cast<float*>(out), int(len)));
}

void sort_words(std::size_t len) {
    finish(cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, words_in, static_cast<unsigned*>(out), int(len)));
}

void sort_64_bit_keys(std::size_t len) {
    using Key = unsigned long long;
    finish(cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, reinterpret_cast<Key*>(words_in), static_cast<Key*>(out), int(len)));
}

void argmin(std::size_t len) {
    read_number(cub::DeviceReduce::ArgMin(scratch, scratch_bytes, floats_in, static_cast<float*>(out), number, int(len)));
}

void copy_if(std::size_t len, float least) {
    read_number(cub::DeviceSelect::If(scratch, scratch_bytes, floats_in, static_cast<float*>(out), number, int(len), Above{least}));
}

void sgemm(std::size_t m, std::size_t n, std::size_t k, bool a_transposed, bool b_transposed) {
    const float one = 1;
    const float zero = 0;
    // cuBLAS stores columns, so it gets the transposed product.
    finish(cublasSgemm(blas, b_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, a_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, int(n), int(m), int(k),
                       &one, other_floats_in, int(b_transposed ? k : n), floats_in, int(a_transposed ? m : k), &zero,
                       static_cast<float*>(out), int(n)));
}

} // namespace cuda_peers
