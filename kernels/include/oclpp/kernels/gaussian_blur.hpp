#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/memory/pool.hpp>
#include <oclpp/program/kernel.hpp>

#include <memory>

namespace oclpp::kernels {

/// Blurs a 2D image with a Gaussian that is cut off beyond `ceil(3 * sigma)` pixels and scaled to a sum of 1.
/// The edge pixels repeat outside the image. Each channel is blurred alone, so premultiply colours by an
/// alpha that varies. On a GPU, a sigma of up to 5 from one image into another takes one launch, and the
/// first of each radius builds a kernel. Any other blur takes two, and 16 bytes of scratch memory for each
/// pixel.
class OCLPP_MODULE_API GaussianBlur {
public:
    static constexpr float greatest_sigma = 10000;

    /// Builds the kernels, with `queue` as their default. Throws Unsupported if the device has no images.
    explicit GaussianBlur(const Queue& queue, Site site = Site::current())
        : GaussianBlur(queue, Tuning::automatic, site) {}
    /// It is a template so that `{}` still means a Site.
    template <std::same_as<Tuning> Wanted>
    GaussianBlur(const Queue& queue, Wanted tuning, Site site = Site::current()) {
        build(queue, tuning, site);
    }

    /// Steps that write `to`, which may be `from`, or of another format. `sigma` is in pixels, and 0 copies.
    /// Throws Error unless it is from 0 to `greatest_sigma`, and both images are 2D, of one size, and have
    /// normalised or floating-point channels.
    [[nodiscard]] Chain operator()(const Image<>& to, const Image<>& from, float sigma,
                                   Site site = Site::current()) const;

private:
    void build(const Queue& queue, Tuning tuning, Site site);

    std::shared_ptr<detail::KeptKernels> kept_;
    Kernel rows_;
    Kernel columns_;
};

} // namespace oclpp::kernels
