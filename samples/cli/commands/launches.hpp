#pragma once

#include "arguments/device_array.hpp"
#include "options.hpp"
#include "results/report.hpp"

#include <oclpp/program/kernel.hpp>

namespace oclpp::cli {

/// The kernels of one `oclpp run FILE.cl`, each with its work size.
class Launches {
public:
    /// Throws UsageError if a kernel's work size is neither given nor certain.
    Launches(std::vector<Kernel> kernels, const Options& options, const DeviceArrays& arrays);

    [[nodiscard]] const std::vector<KernelCmd>& commands() const { return commands_; }
    /// Room for a copy of all that one round may change and the next may read.
    [[nodiscard]] DeviceArrays backups_of(const DeviceArrays& arrays) const;
    /// Runs the kernels in a row, `rounds` times over, each round on the same inputs.
    [[nodiscard]] std::vector<KernelRun> run(std::size_t rounds, const DeviceArrays& arrays,
                                             DeviceArrays backups) const;

private:
    std::vector<Kernel> kernels_;
    std::vector<Dims> sizes_;
    std::vector<KernelCmd> commands_;
};

} // namespace oclpp::cli
