#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/program/kernel.hpp>

#include <memory>

namespace oclpp::kernels {

/// A is `m` by `k`, B is `k` by `n`, and C is `m` by `n`. In a plain Buffer, each is stored row after row,
/// with no gaps.
struct Product {
    std::size_t m = 0;
    std::size_t n = 0;
    std::size_t k = 0;
    float alpha = 1;
    float beta = 0;
};

/// A matrix that has gaps between its rows, or is stored column after column.
class Matrix {
public:
    /// The rows start `leading` elements apart, and the first at `offset`. If both are 0, the matrix is all
    /// of the buffer; if only `leading` is, the rows have no gaps.
    Matrix(Buffer<float> buffer, std::size_t leading = 0, std::size_t offset = 0)
        : buffer_(std::move(buffer)), leading_(leading), offset_(offset) {}

    /// The same memory, with its rows taken as columns.
    [[nodiscard]] Matrix transposed() const {
        Matrix other = *this;
        other.is_transposed_ = !is_transposed_;
        return other;
    }

private:
    friend class Sgemm;

    Buffer<float> buffer_;
    std::size_t leading_;
    std::size_t offset_;
    bool is_transposed_ = false;
};

/// `C = alpha * A * B + beta * C`, for any sizes. As in BLAS, C is not read if `beta` is 0, nor A and B if
/// `alpha` is, so NaNs in them do no harm.
class OCLPP_MODULE_API Sgemm {
public:
    /// `queue` is the kernels' default. On a GPU, the first product of a new kind of shape builds a kernel.
    explicit Sgemm(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps that update `c`. Throws Error if a buffer's length is not its matrix's, or `c` overlaps another.
    [[nodiscard]] Chain operator()(const Buffer<float>& c, const Buffer<float>& a, const Buffer<float>& b,
                                   const Product& product, Site site = Site::current()) const {
        return (*this)(Matrix(c), Matrix(a), Matrix(b), product, site);
    }
    /// `product` has the sizes after any transposing. It also throws if rows would overlap, or pass the end
    /// of their buffer.
    [[nodiscard]] Chain operator()(const Matrix& c, const Matrix& a, const Matrix& b, const Product& product,
                                   Site site = Site::current()) const;

private:
    std::shared_ptr<detail::KeptKernels> kept_;
};

} // namespace oclpp::kernels
