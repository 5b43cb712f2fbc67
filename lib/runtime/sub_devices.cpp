#include "driver/quirks.hpp"
#include "runtime/device_query.hpp"

#include <algorithm>

namespace oclpp {
using namespace detail;
namespace {

using Properties = std::vector<cl_device_partition_property>;

// Asked first, since one driver crashes on a partition that it doesn't offer.
void require_partition(const Device& device, cl_device_partition_property way, std::string_view name) {
    if (device.max_sub_devices() == 0 ||
        std::ranges::count(property<Properties>(device, CL_DEVICE_PARTITION_PROPERTIES), way) == 0) {
        refuse_feature(device, "sub-devices that are split ", name);
    }
}

void check_units(const Device& device, std::size_t units, std::size_t taken) {
    if (units == 0 || units > device.compute_units() - taken) {
        refuse(CL_INVALID_DEVICE_PARTITION_COUNT, "a sub-device of ", counted(units, "compute unit"),
               " cannot be made of device '", device.name(), "', which has ", device.compute_units(),
               taken != 0 ? cat(", with ", taken, " given to those before it") : "");
    }
}

std::vector<Device> partition(const Device& device, const Properties& properties) {
    cl_uint count = 0;
    check(clCreateSubDevices(device.handle(), properties.data(), 0, nullptr, &count), "clCreateSubDevices");
    std::vector<cl_device_id> ids(count);
    std::vector<Device> parts;
    parts.reserve(count);
    check(clCreateSubDevices(device.handle(), properties.data(), count, ids.data(), nullptr),
          "clCreateSubDevices");
    std::ranges::transform(ids, std::back_inserter(parts), Device::adopt);
    if (quirks_of(device.handle()).sub_devices_are_fragile) {
        std::ranges::for_each(ids, clRetainDevice);
    }
    return parts;
}

} // namespace

std::size_t Device::max_sub_devices() const {
    return property<cl_uint>(*this, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
}

std::vector<Device> Device::partition_equally(std::size_t units, Site site) const {
    return located(site, [&] {
        require_partition(*this, CL_DEVICE_PARTITION_EQUALLY, "equally");
        check_units(*this, units, 0);
        return partition(*this,
                         {CL_DEVICE_PARTITION_EQUALLY, static_cast<cl_device_partition_property>(units), 0});
    });
}

std::vector<Device> Device::partition_by_counts(const std::vector<std::size_t>& units, Site site) const {
    return located(site, [&] {
        require_partition(*this, CL_DEVICE_PARTITION_BY_COUNTS, "by counts");
        if (units.empty() || units.size() > max_sub_devices()) {
            refuse(CL_INVALID_DEVICE_PARTITION_COUNT, "device '", name(), "' splits into 1 to ",
                   counted(max_sub_devices(), "sub-device"), ", not ", units.size());
        }
        Properties properties{CL_DEVICE_PARTITION_BY_COUNTS};
        std::size_t taken = 0;
        for (const std::size_t count : units) {
            check_units(*this, count, taken);
            taken += count;
            properties.push_back(static_cast<cl_device_partition_property>(count));
        }
        properties.insert(properties.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
        return partition(*this, properties);
    });
}

Device Device::parent() const {
    auto* const whole = property<cl_device_id>(*this, CL_DEVICE_PARENT_DEVICE);
    return whole != nullptr ? retain(whole) : Device();
}

} // namespace oclpp
