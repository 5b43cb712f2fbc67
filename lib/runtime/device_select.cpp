#include "base/check.hpp"
#include "driver/fork.hpp"
#include "driver/loader.hpp"

#include <oclpp/runtime/device.hpp>

#include <algorithm>
#include <tuple>

namespace oclpp {
using namespace detail;
namespace {

struct Listed {
    Device device;
    std::string index;
    /// "platform:device"
    std::string address;
};

std::vector<Listed> list_with_indices() {
    std::vector<Listed> all;
    const std::vector<Platform> platforms = Platform::list();
    for (std::size_t p = 0; p < platforms.size(); ++p) {
        std::vector<Device> devices;
        try {
            devices = platforms[p].devices();
        } catch (Error& error) {
            refuse_in_forked_child("listing devices");
            // One broken driver must not hide the others.
            error.prefix(cat("platform ", p, " is left out: "));
            report(std::current_exception());
        }
        for (std::size_t d = 0; d < devices.size(); ++d) {
            all.push_back({devices[d], cat(all.size()), cat(p, ':', d)});
        }
    }
    return all;
}

bool matches(const Listed& listed, const std::string& spec) {
    if (spec == "gpu" || spec == "cpu" || spec == "accelerator") {
        return spec == to_string(listed.device.type());
    }
    if (spec == listed.index || spec == listed.address) {
        return true;
    }
    // "4090" is part of a name, while "1" must not match one.
    const bool is_index = !spec.empty() && spec.size() <= 2 && std::ranges::all_of(spec, is_digit);
    return !is_index && (contains(lowered(listed.device.name()), spec) ||
                         contains(lowered(listed.device.platform().name()), spec));
}

auto merit(const Device& device) {
    return std::tuple(device.version_at_least(1, 2), -static_cast<int>(device.type()),
                      !device.shares_host_memory(), device.compute_units());
}

Device best_match(std::string_view spec, std::string_view origin) {
    if (const std::string cause = why_no_opencl_library(); !cause.empty()) {
        refuse(CL_DEVICE_NOT_FOUND, cause);
    }
    const std::vector<Listed> all = list_with_indices();
    if (all.empty()) {
        refuse(CL_DEVICE_NOT_FOUND,
               Platform::list().empty() ? "no OpenCL driver is installed" : "no OpenCL driver has a device",
               "; install your GPU vendor's driver, or PoCL to run on the CPU (Debian and Ubuntu: "
               "pocl-opencl-icd)");
    }
    const std::string wanted = lowered(trimmed(spec));
    Device best;
    for (const Listed& listed : all) {
        if (matches(listed, wanted) && (!best || merit(listed.device) > merit(best))) {
            best = listed.device;
        }
    }
    if (!best) {
        std::string message = cat("no device matches '", spec, '\'', origin, "; the devices are:");
        for (const auto& [device, index, address] : all) {
            message += cat("\n  ", index, " (", address, ") ", device.type(), " '", device.name(), "' of '",
                           device.platform().name(), '\'');
        }
        refuse(CL_DEVICE_NOT_FOUND, message);
    }
    return best;
}

} // namespace

std::vector<Device> Device::list() {
    std::vector<Device> devices;
    for (Listed& listed : list_with_indices()) {
        devices.push_back(std::move(listed.device));
    }
    return devices;
}

Device Device::select(Site site) {
    return located(site, [] { return best_match(environment("OCLPP_DEVICE"), " from OCLPP_DEVICE"); });
}

Device Device::select(std::string_view spec, Site site) {
    return spec.empty() ? select(site) : located(site, [&] { return best_match(spec, ""); });
}

} // namespace oclpp
