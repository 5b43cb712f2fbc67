#pragma once

#include <oclpp/flow/chain.hpp>
#include <oclpp/kernels/number.hpp>
#include <oclpp/kernels/tuning.hpp>
#include <oclpp/memory/pool.hpp>
#include <oclpp/program/kernel.hpp>

#include <memory>

namespace oclpp::kernels {

enum class Reduction : std::uint8_t { sum, minimum, maximum };

/// The sum, the least or the greatest of a buffer's elements, for any length.
///
/// Any NaN makes the result NaN, and -0 counts as less than +0. With no elements the sum is 0, the minimum is
/// the greatest `T` or infinity, and the maximum is the lowest `T` or minus infinity.
template <Number T, Reduction Kind>
class OCLPP_MODULE_API Reduce {
public:
    /// `T`, except that integers are summed in 64 bits, and wrap beyond those.
    using Result =
        std::conditional_t<Kind == Reduction::sum && std::integral<T>,
                           std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>, T>;

    /// Builds the kernels, with `queue` as their default. Throws Unsupported if the device lacks `T`.
    explicit Reduce(const Queue& queue, Tuning tuning = Tuning::automatic, Site site = Site::current());

    /// Steps that write `result`, which may be a part of `x`. Throws Error unless it has one element.
    [[nodiscard]] Chain operator()(const Buffer<Result>& result, const Buffer<T>& x,
                                   Site site = Site::current()) const;
    /// Runs on the default queue, and blocks until the result is there.
    [[nodiscard]] Result of(const Buffer<T>& x, Site site = Site::current()) const;

private:
    std::shared_ptr<detail::KeptKernels> kept_;
};

template <Number T>
using Sum = Reduce<T, Reduction::sum>;
template <Number T>
using Minimum = Reduce<T, Reduction::minimum>;
template <Number T>
using Maximum = Reduce<T, Reduction::maximum>;

} // namespace oclpp::kernels
