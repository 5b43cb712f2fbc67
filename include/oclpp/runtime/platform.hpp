#pragma once

#include <oclpp/base/wrapper.hpp>
#include <oclpp/driver/traits.hpp>

#include <cstdint>
#include <iosfwd>
#include <vector>

namespace oclpp {

class Device;

/// One installed OpenCL driver.
class OCLPP_API Platform {
public:
    Platform() = default;

    /// Every platform, in the loader's order. Empty if no loader or no driver is installed.
    [[nodiscard]] static std::vector<Platform> list();
    /// Wraps a foreign handle. Platforms are not counted, so `adopt` and `retain` are the same.
    [[nodiscard]] static Platform adopt(cl_platform_id raw);
    [[nodiscard]] static Platform retain(cl_platform_id raw) { return adopt(raw); }

    /// May be empty.
    [[nodiscard]] std::vector<Device> devices() const;
    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::string vendor() const;
    [[nodiscard]] std::string version() const;
    [[nodiscard]] std::vector<std::string> extensions() const;
    [[nodiscard]] Backend backend() const;

    /// Any `CL_PLATFORM_...` query. Needs <oclpp/core.hpp>.
    template <cl_uint Name>
    [[nodiscard]] auto info() const {
        return detail::InfoNeedsCoreHeader<Platform, Name>::get(*this);
    }

    [[nodiscard]] cl_platform_id handle() const noexcept { return raw_; }
    explicit operator bool() const noexcept { return raw_ != nullptr; }
    friend bool operator==(const Platform&, const Platform&) = default;

private:
    [[nodiscard]] cl_platform_id required() const;

    cl_platform_id raw_ = nullptr;
};

OCLPP_API std::string to_string(Backend backend);
OCLPP_API std::ostream& operator<<(std::ostream& out, Backend backend);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Platform& platform);

} // namespace oclpp
