#pragma once

// How the graphics modules choose a device and a path. Each compiles this for itself.

#include "driver/query.hpp"
#include "memory/external.hpp"
#include "runtime/context_state.hpp"

#include <algorithm>

namespace oclpp::detail {

using ContextProperties = std::vector<cl_context_properties>;

/// What a module knows of the graphics context that an OpenCL context is wanted for.
struct SharingOffer {
    /// For messages: "this OpenGL context of 'llvmpipe'", "cl_khr_gl_sharing".
    std::string subject;
    std::string extension;
    Callback<bool(const Device&)> has_extension;
    /// Asks the driver of a device that has the extension. No other may be asked, since some end the process.
    Callback<bool(const Device&)> can_share;
    /// Whether a device seems to be the same hardware.
    Callback<bool(const Device&)> resembles;
    /// Pairs of a name and a value.
    ContextProperties properties;
};

/// Tries `tests` in turn, and gives the first device that passes one, else `Device::select()`.
/// `OCLPP_DEVICE` overrides the choice.
inline Device choose_device(std::initializer_list<Callback<bool(const Device&)>> tests) {
    if (environment("OCLPP_DEVICE").empty()) {
        const std::vector<Device> all = Device::list();
        for (const auto& test : tests) {
            if (const auto found = std::ranges::find_if(all, test); found != all.end()) {
                return *found;
            }
        }
    }
    return Device::select(Site());
}

/// A context that shares, if `path` is `shared` or `automatic` and a device can. Throws Unsupported if it
/// must and can't.
inline Context choose_context(const SharingOffer& offer, InteropPath path) {
    const auto shares = [&](const Device& device) {
        try {
            return offer.has_extension(device) && offer.can_share(device);
        } catch (const Unsupported&) {
            // Its driver reports the extension and lacks the functions.
            return false;
        }
    };
    const Device device = choose_device({shares, offer.resembles});
    if ((path == InteropPath::automatic || path == InteropPath::shared) && shares(device)) {
        return create_context({device}, offer.properties);
    }
    if (path == InteropPath::shared) {
        throw Unsupported(
            cat("device '", device.name(), "' cannot share memory with ", offer.subject, ": ",
                offer.has_extension(device) ? "it does not drive that" : cat("it has no ", offer.extension),
                "; InteropPath::automatic takes another path"));
    }
    return create_context({device});
}

/// The value of one of the properties that a context was made with; 0 if it has none.
inline cl_context_properties property_of(const Context& context, cl_context_properties name) {
    const auto list = query<ContextProperties>(clGetContextInfo, context.handle(), CL_CONTEXT_PROPERTIES);
    for (std::size_t i = 0; i + 1 < list.size(); i += 2) {
        if (list[i] == name) {
            return list[i + 1];
        }
    }
    return 0;
}

/// A function of an extension that the platform's device reports. Throws Unsupported if the driver lacks it
/// even so.
template <class Function>
Function extension_function(const Platform& platform, const std::string& name) {
    void* const address = clGetExtensionFunctionAddressForPlatform(platform.handle(), name.c_str());
    if (address == nullptr) {
        throw Unsupported(cat("platform '", platform.name(), "' reports an extension, but has no ", name));
    }
    return reinterpret_cast<Function>(address);
}

} // namespace oclpp::detail
