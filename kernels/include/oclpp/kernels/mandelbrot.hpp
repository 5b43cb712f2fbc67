#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp::kernels {

/// A picture of the complex plane. The pixel in column `x` and row `y` stands for the point
/// `(left + x * pixel_size) + (top - y * pixel_size) i`.
struct MandelbrotView {
    std::size_t width = 0;
    std::size_t height = 0;
    float left = 0;
    float top = 0;
    float pixel_size = 0;
    std::uint32_t max_iterations = 256;
};

/// For each pixel's point `c`, counts the steps `z = z * z + c` from `z = 0` until `|z| > 2`, up to
/// `max_iterations`. Each operation is rounded to `float`, and none is fused, so a host can get the same
/// counts.
class OCLPP_MODULE_API Mandelbrot {
public:
    /// Builds the kernel, with `queue` as its default.
    explicit Mandelbrot(const Queue& queue, Site site = Site::current());

    /// Steps that write the counts, row after row. Throws Error if their length is not
    /// `width * height`, the corner is not finite, or `pixel_size` is not finite and positive, and
    /// Unsupported for more than 60,000 iterations on llvmpipe.
    [[nodiscard]] Chain operator()(const Buffer<std::uint32_t>& counts, const MandelbrotView& view,
                                   Site site = Site::current()) const;

private:
    Kernel kernel_;
};

} // namespace oclpp::kernels
