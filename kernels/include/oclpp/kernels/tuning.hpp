#pragma once

#include <oclpp/runtime/device.hpp>

namespace oclpp::detail {
class KeptKernels;
} // namespace oclpp::detail

namespace oclpp::kernels {

/// The kind of device that a kernel's algorithm is shaped for. It changes the speed, and how floating-point
/// sums are rounded.
enum class Tuning : std::uint8_t {
    /// `cpu` on a CPU, `nvidia` on NVIDIA's driver, else `gpu`. It steps down, as far as `cpu`, if the
    /// device can't run a certain kernel in large groups.
    automatic,
    /// Few work-items, each with a long stretch of memory. Right on any device.
    cpu,
    /// Groups of 256 work-items that share local memory. Right on any device that has such groups.
    gpu,
    /// As `gpu`, with the same results, but sorts and scans use groups that wait for each other,
    /// and warp instructions. Only for NVIDIA, and for PoCL and Oclgrind, which run it slowly with stand-ins
    /// for those instructions.
    nvidia,
};

/// What a kernel that is given `tuning` tries first on `device`; never `automatic`. Throws Unsupported if the
/// device can't run it, as the kernels' constructors do.
[[nodiscard]] OCLPP_MODULE_API Tuning resolve(Tuning tuning, const Device& device,
                                              Site site = Site::current());
/// All that `device` can run, but `automatic`.
[[nodiscard]] OCLPP_MODULE_API std::vector<Tuning> supported_tunings(const Device& device);

OCLPP_MODULE_API std::string to_string(Tuning tuning);
OCLPP_MODULE_API std::ostream& operator<<(std::ostream& out, Tuning tuning);

} // namespace oclpp::kernels
