#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/number.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/memory/pool.hpp>
#include <oclpp/program/kernel.hpp>

#include <memory>

namespace oclpp::kernels {

/// Running sums, for any length. Integers wrap. `y` may be `x`; both functions throw Error if the two overlap
/// in any other way, or their lengths differ.
template <Number T>
class OCLPP_MODULE_API Scan {
public:
    /// Builds the kernels, with `queue` as their default. Throws Unsupported if the device lacks `T`.
    explicit Scan(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps for `y[i] = x[0] + ... + x[i]`.
    [[nodiscard]] Chain inclusive(const Buffer<T>& y, const Buffer<T>& x, Site site = Site::current()) const {
        return steps(y, x, false, site);
    }
    /// Steps for `y[i] = x[0] + ... + x[i - 1]`, and `y[0] = 0`.
    [[nodiscard]] Chain exclusive(const Buffer<T>& y, const Buffer<T>& x, Site site = Site::current()) const {
        return steps(y, x, true, site);
    }

private:
    [[nodiscard]] Chain steps(const Buffer<T>& y, const Buffer<T>& x, bool is_exclusive, Site site) const;

    std::shared_ptr<detail::KeptKernels> kept_;
};

} // namespace oclpp::kernels
