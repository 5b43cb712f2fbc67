#pragma once

#include "checks/inspector.hpp"
#include "program/launch/prepared_launch.hpp"

namespace oclpp::detail {

/// Saves one launch of the process, if OCLPP_CAPTURE names a folder.
class Capture {
public:
    /// Reads the environment. Throws Error if that is malformed.
    Capture();

    [[nodiscard]] bool is_on() const noexcept { return !folder_.empty(); }
    [[nodiscard]] bool waits_for_finding() const noexcept { return is_on() && kernel_.empty(); }
    /// Counts a launch, and gives whether it is the one that OCLPP_CAPTURE_LAUNCH names.
    [[nodiscard]] bool is_chosen(const PreparedLaunch& launch) const;

    /// Does nothing if a launch has been saved already. What goes wrong goes to the error handler.
    void save(const PreparedLaunch& launch, Inspector& inspector, Checks checks,
              const std::vector<KernelFault>& findings) const noexcept;

private:
    std::string folder_;
    std::string kernel_;
    std::size_t count_ = 1;
};

} // namespace oclpp::detail
