#pragma once

#include "driver/query.hpp"

#include <oclpp/runtime/device.hpp>

namespace oclpp::detail {

template <class T>
T property(const Device& device, int name) {
    if (!device) {
        throw_empty(CL_INVALID_DEVICE, "Device");
    }
    return query<T>(clGetDeviceInfo, device.handle(), name);
}

/// Throws Unsupported: "device 'name' has no <feature>".
template <class... Parts>
[[noreturn]] void refuse_feature(const Device& device, const Parts&... feature) {
    throw Unsupported(cat("device '", device.name(), "' has no ", feature...));
}

} // namespace oclpp::detail
