#include "checks.hpp"
#include "launch.hpp"

namespace oclpp::kernels {
namespace {

/// What `device` lacks for `tuning`; empty if nothing.
std::string_view lack(const Device& device, Tuning tuning) {
    if (tuning == Tuning::cpu) {
        return {};
    }
    if (cuts_loops_short(device) || device.max_work_group_size() < gpu_group ||
        device.local_mem_bytes() < std::uint64_t{32} * 1024) {
        return "groups of 256 work-items with 32 KiB of local memory";
    }
    // OpenCL doesn't promise this, and without it a kernel would hang.
    if (tuning == Tuning::nvidia && !device.traits().groups_may_wait) {
        return "a driver that is known to let groups wait for each other";
    }
    return {};
}

} // namespace

Tuning resolve(Tuning tuning, const Device& device, Site site) {
    if (tuning == Tuning::automatic) {
        if (device.type() == DeviceType::cpu || !lack(device, Tuning::gpu).empty()) {
            return Tuning::cpu;
        }
        return device.traits().takes_ptx ? Tuning::nvidia : Tuning::gpu;
    }
    if (const std::string_view feature = lack(device, tuning); !feature.empty()) {
        ArgumentChecks("Tuning::" + to_string(tuning), site).lacks(device, feature);
    }
    return tuning;
}

std::vector<Tuning> supported_tunings(const Device& device) {
    std::vector<Tuning> tunings{Tuning::cpu, Tuning::gpu, Tuning::nvidia};
    std::erase_if(tunings, [&](Tuning tuning) { return !lack(device, tuning).empty(); });
    return tunings;
}

std::string to_string(Tuning tuning) {
    return std::array{"automatic", "cpu", "gpu", "nvidia"}.at(static_cast<std::size_t>(tuning));
}

std::ostream& operator<<(std::ostream& out, Tuning tuning) {
    return out << to_string(tuning);
}

} // namespace oclpp::kernels
