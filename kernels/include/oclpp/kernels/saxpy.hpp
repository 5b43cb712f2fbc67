#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp::kernels {

/// `y = a * x + y`, for any length.
class OCLPP_MODULE_API Saxpy {
public:
    /// Builds the kernels, with `queue` as their default.
    explicit Saxpy(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps that update `y`. `y` may be `x`. Throws Error if the two overlap in any
    /// other way, or their lengths differ.
    [[nodiscard]] Chain operator()(const Buffer<float>& y, const Buffer<float>& x, float a,
                                   Site site = Site::current()) const;

private:
    Tuning tuning_;
    Kernel quads_;
    Kernel singles_;
};

} // namespace oclpp::kernels
