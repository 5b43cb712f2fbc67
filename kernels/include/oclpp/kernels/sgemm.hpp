#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp::kernels {

/// A is `m` by `k`, B is `k` by `n`, and C is `m` by `n`. Each is stored row after row, with no gaps.
struct Product {
    std::size_t m = 0;
    std::size_t n = 0;
    std::size_t k = 0;
    float alpha = 1;
    float beta = 0;
};

/// `C = alpha * A * B + beta * C`, for any sizes. As in BLAS, C is not read if `beta` is 0, nor A and B if
/// `alpha` is, so NaNs in them do no harm.
class OCLPP_MODULE_API Sgemm {
public:
    /// Builds the kernels, with `queue` as their default.
    explicit Sgemm(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps that update `c`. Throws Error if a buffer's length is not its matrix's, or `c` overlaps another.
    [[nodiscard]] Chain operator()(const Buffer<float>& c, const Buffer<float>& a, const Buffer<float>& b,
                                   const Product& product, Site site = Site::current()) const;

private:
    Tuning tuning_;
    bool on_llvmpipe_;
    Kernel kernel_;
    Kernel aligned_kernel_;
};

} // namespace oclpp::kernels
