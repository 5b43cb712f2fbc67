#pragma once

#include <oclpp/base/config.hpp>

#include <cstdint>
#include <iosfwd>
#include <string>

namespace oclpp::offload {

/// The three passes of a build, and test mode.
enum class Mode : std::uint8_t {
    /// Host code is compiled only to learn which instances it uses.
    host_metadata,
    /// Those instances are compiled into a bundle. No host code is built in this mode.
    device,
    /// Host code is built with the bundle.
    host,
    /// Host code is built with no bundle, and launches are recorded.
    test,
};

/// "host metadata", "device", "host" or "test".
OCLPP_API std::string to_string(Mode mode);
OCLPP_API std::ostream& operator<<(std::ostream& out, Mode mode);

} // namespace oclpp::offload
