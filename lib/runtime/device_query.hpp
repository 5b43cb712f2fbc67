#pragma once

#include "driver/query.hpp"

#include <oclpp/runtime/device.hpp>

namespace oclpp::detail {

/// The device's handle. Throws Error if it has none.
inline cl_device_id required(const Device& device) {
    if (!device) {
        throw_empty(CL_INVALID_DEVICE, "Device");
    }
    return device.handle();
}

template <class T>
T property(const Device& device, int name) {
    return query<T>(clGetDeviceInfo, required(device), name);
}

/// Throws Unsupported: "device 'name' has no <feature>".
template <class... Parts>
[[noreturn]] void refuse_feature(const Device& device, const Parts&... feature) {
    throw Unsupported(cat("device '", device.name(), "' has no ", feature...));
}

} // namespace oclpp::detail
