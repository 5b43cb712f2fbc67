#include "commands/commands.hpp"
#include "results/json.hpp"

#include <oclpp/runtime/device.hpp>

#include <cstdlib>

namespace oclpp::cli {
namespace {

std::string why_default(const Device& device) {
    if (const char* spec = std::getenv("OCLPP_DEVICE"); spec != nullptr && *spec != '\0') {
        return fmt::format("OCLPP_DEVICE is '{}'", spec);
    }
    if (Device::list().size() == 1) {
        return "it is the only device";
    }
    return fmt::format("it is the best {}{}", to_string(device.type()),
                       device.type() == DeviceType::gpu ? ", and GPUs come first" : ", and there is no GPU");
}

Json describe(const Device& device, std::size_t index, const std::string& address) {
    return {{"index", index},
            {"address", address},
            {"name", device.name()},
            {"type", to_string(device.type())},
            {"version", device.version()},
            {"driver", device.driver_version()},
            {"compute_units", device.compute_units()},
            {"global_mem_bytes", device.global_mem_bytes()},
            {"max_alloc_bytes", device.max_alloc_bytes()},
            {"local_mem_bytes", device.local_mem_bytes()},
            {"max_work_group_size", device.max_work_group_size()},
            {"extensions", device.extensions()}};
}

void print_device(const Device& device, std::size_t index, const std::string& address) {
    fmt::print("  Device {} ({}): {}\n    {}, {} compute units, {} MiB (largest buffer {} MiB), {} KiB "
               "local, groups up to {}\n"
               "    {}, driver {}\n",
               index, address, device.name(), to_string(device.type()), device.compute_units(),
               device.global_mem_bytes() >> 20U, device.max_alloc_bytes() >> 20U,
               device.local_mem_bytes() >> 10U, device.max_work_group_size(), device.version(),
               device.driver_version());
}

} // namespace

void info(const Options& options) {
    const Device chosen = Device::select(Site());
    Json platforms = Json::array();
    std::size_t index = 0;
    std::size_t chosen_index = 0;
    for (const Platform& platform : Platform::list()) {
        const std::vector<Device> devices = platform.devices();
        if (!options.json) {
            fmt::print("Platform {}: {}{}\n", platforms.size(), platform.name(),
                       devices.empty() ? " (no devices)" : "");
        }
        Json described = Json::array();
        for (const Device& device : devices) {
            const std::string address = fmt::format("{}:{}", platforms.size(), described.size());
            chosen_index = device == chosen ? index : chosen_index;
            if (!options.json) {
                print_device(device, index, address);
            }
            described.push_back(describe(device, index++, address));
        }
        platforms.push_back(
            {{"name", platform.name()}, {"version", platform.version()}, {"devices", described}});
    }
    if (options.json) {
        print_json({{"platforms", platforms},
                    {"default",
                     {{"index", chosen_index}, {"name", chosen.name()}, {"reason", why_default(chosen)}}}});
    } else {
        fmt::print("The default is device {}, {}: {}.\n", chosen_index, chosen.name(), why_default(chosen));
    }
}

} // namespace oclpp::cli
