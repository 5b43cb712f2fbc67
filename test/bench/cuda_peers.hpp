#pragma once

// CUB and cuBLAS, on memory of CUDA's own. Each function waits for its work, and ends the process if that
// fails.

#include <cstddef>

namespace cuda_peers {

/// Fills the inputs: `len` random words, and as many floats.
void start(const unsigned* words, const float* floats, std::size_t len);

void sum(std::size_t len);
void scan_words(std::size_t len);
void scan_floats(std::size_t len);
void sort_words(std::size_t len);
/// Each two of the words are a key.
void sort_64_bit_keys(std::size_t len);
void argmin(std::size_t len);
/// Keeps the floats above `least`, and reads their number.
void copy_if(std::size_t len, float least);
/// In plain FP32. The matrices are stored row after row.
void sgemm(std::size_t m, std::size_t n, std::size_t k, bool a_transposed, bool b_transposed);

} // namespace cuda_peers
