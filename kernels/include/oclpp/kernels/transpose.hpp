#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/number.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp::kernels {

/// Turns the rows of a matrix into columns, for any sizes. Elements keep their bits.
template <Number T>
class OCLPP_MODULE_API Transpose {
public:
    /// Builds the kernel, with `queue` as its default.
    explicit Transpose(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps for `y[column * rows + row] = x[row * columns + column]`. Throws Error if a length is not
    /// `rows * columns`, or the buffers overlap.
    [[nodiscard]] Chain operator()(const Buffer<T>& y, const Buffer<T>& x, std::size_t rows,
                                   std::size_t columns, Site site = Site::current()) const;

private:
    Tuning tuning_ = Tuning::cpu;
    std::size_t tile_ = 0;
    Kernel kernel_;
};

} // namespace oclpp::kernels
