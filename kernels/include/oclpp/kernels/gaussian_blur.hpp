#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/memory/pool.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp::kernels {

/// Blurs a 2D image with a Gaussian that is cut off beyond `ceil(3 * sigma)` pixels and scaled to a sum of 1.
/// The edge pixels repeat outside the image. Each channel is blurred alone, so premultiply colours by an
/// alpha that varies. It takes 16 bytes of scratch memory for each pixel.
class OCLPP_MODULE_API GaussianBlur {
public:
    static constexpr float greatest_sigma = 10000;

    /// Builds the kernels, with `queue` as their default. Throws Unsupported if the device has no images.
    explicit GaussianBlur(const Queue& queue, Site site = Site::current());

    /// Steps that write `to`, which may be `from`, or of another format. `sigma` is in pixels, and 0 copies.
    /// Throws Error unless it is from 0 to `greatest_sigma`, and both images are 2D, of one size, and have
    /// normalised or floating-point channels.
    [[nodiscard]] Chain operator()(const Image<>& to, const Image<>& from, float sigma,
                                   Site site = Site::current()) const;

private:
    BufferPool scratch_;
    Kernel rows_;
    Kernel columns_;
};

} // namespace oclpp::kernels
