#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/program/kernel.hpp>

namespace oclpp::kernels {

struct NBodyStep {
    /// The time that passes.
    float dt = 0;
    /// A length that tames close encounters: a body of mass `m` at offset `d` gives the acceleration
    /// `gravity * m * d / (|d|^2 + softening^2)^1.5`.
    float softening = 0;
    float gravity = 1;
};

/// Moves bodies under the gravity of all the others: first `velocity += acceleration * dt`, then
/// `position += velocity * dt`. Bodies in the same place don't pull each other. Choose units that keep
/// distances between 1e-18 and 1e18, since their squares must fit a `float`.
class OCLPP_MODULE_API NBody {
public:
    /// Builds the kernels, with `queue` as their default.
    explicit NBody(const Queue& queue, Site site = Site::current());

    /// Steps that advance both buffers by `dt` each time they run. A position's `w` is the mass; no `w`
    /// changes. Throws Error if the lengths differ, the buffers overlap, or a number in `step` is not finite,
    /// and Unsupported for more than 60,000 bodies on llvmpipe.
    [[nodiscard]] Chain operator()(const Buffer<float4>& positions, const Buffer<float4>& velocities,
                                   const NBodyStep& step, Site site = Site::current()) const;

private:
    Kernel accelerate_;
    Kernel move_;
};

} // namespace oclpp::kernels
