#include "driver/quirks.hpp"
#include "runtime/device_query.hpp"

#include <algorithm>
#include <ostream>

namespace oclpp {
using namespace detail;

Device::Device(Handle<cl_device_id> handle) : handle_(std::move(handle)) {
    if (!handle_) {
        refuse(CL_INVALID_DEVICE, "a null handle cannot be wrapped as a Device");
    }
}

Platform Device::platform() const {
    return Platform::adopt(property<cl_platform_id>(*this, CL_DEVICE_PLATFORM));
}

DeviceType Device::type() const {
    const auto bits = property<cl_device_type>(*this, CL_DEVICE_TYPE);
    if ((bits & CL_DEVICE_TYPE_CPU) != 0) {
        return DeviceType::cpu;
    }
    if ((bits & CL_DEVICE_TYPE_GPU) != 0) {
        return DeviceType::gpu;
    }
    return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::accelerator : DeviceType::other;
}

std::string Device::name() const {
    return property<std::string>(*this, CL_DEVICE_NAME);
}

std::string Device::vendor() const {
    return property<std::string>(*this, CL_DEVICE_VENDOR);
}

std::string Device::version() const {
    return property<std::string>(*this, CL_DEVICE_VERSION);
}

bool Device::version_at_least(unsigned major_version, unsigned minor_version) const {
    const std::vector<std::string> words = split(version(), " .");
    const auto number = [&](std::size_t index) {
        return index < words.size() ? leading_number<unsigned>(words[index]) : 0U;
    };
    return std::pair(number(1), number(2)) >= std::pair(major_version, minor_version);
}

std::string Device::driver_version() const {
    return property<std::string>(*this, CL_DRIVER_VERSION);
}

std::vector<std::string> Device::extensions() const {
    return split(property<std::string>(*this, CL_DEVICE_EXTENSIONS), " ");
}

bool Device::supports(std::string_view extension) const {
    const std::vector<std::string> all = extensions();
    return std::ranges::find(all, extension) != all.end();
}

bool Device::supports_double() const {
    return supports("cl_khr_fp64");
}

bool Device::supports_images() const {
    return property<cl_bool>(*this, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
}

bool Device::supports_out_of_order() const {
    const auto properties = property<cl_command_queue_properties>(*this, CL_DEVICE_QUEUE_PROPERTIES);
    return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

bool Device::supports_svm(SvmGrain grain) const {
    constexpr std::array<cl_device_svm_capabilities, 3> needs{
        CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
        CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS};
    const cl_device_svm_capabilities needed = needs.at(static_cast<std::size_t>(grain));
    return version_at_least(2, 0) && clSVMAlloc.exists() &&
           (property<cl_device_svm_capabilities>(*this, CL_DEVICE_SVM_CAPABILITIES) & needed) == needed;
}

std::vector<std::string> Device::il_versions() const {
    const bool in_core = version_at_least(2, 1) && clCreateProgramWithIL.exists();
    return in_core || supports("cl_khr_il_program")
               ? split(property<std::string>(*this, CL_DEVICE_IL_VERSION), " ")
               : std::vector<std::string>();
}

bool Device::supports_linking() const {
    return property<cl_bool>(*this, CL_DEVICE_LINKER_AVAILABLE) != CL_FALSE &&
           !quirks_of(handle()).cannot_link;
}

bool Device::shares_host_memory() const {
    return type() == DeviceType::cpu || property<cl_bool>(*this, CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
}

DeviceTraits Device::traits() const {
    return static_cast<DeviceTraits>(quirks_of(required(*this)));
}

std::size_t Device::compute_units() const {
    return property<cl_uint>(*this, CL_DEVICE_MAX_COMPUTE_UNITS);
}

std::size_t Device::max_clock_mhz() const {
    return property<cl_uint>(*this, CL_DEVICE_MAX_CLOCK_FREQUENCY);
}

std::size_t Device::max_work_group_size() const {
    return property<std::size_t>(*this, CL_DEVICE_MAX_WORK_GROUP_SIZE);
}

Dims Device::max_work_item_sizes() const {
    auto sizes = property<std::vector<std::size_t>>(*this, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    sizes.resize(3, 1);
    return {sizes[0], sizes[1], sizes[2]};
}

std::uint64_t Device::global_mem_bytes() const {
    return property<cl_ulong>(*this, CL_DEVICE_GLOBAL_MEM_SIZE);
}

std::uint64_t Device::local_mem_bytes() const {
    return property<cl_ulong>(*this, CL_DEVICE_LOCAL_MEM_SIZE);
}

std::uint64_t Device::max_alloc_bytes() const {
    return property<cl_ulong>(*this, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

std::size_t Device::mem_base_addr_align() const {
    return property<cl_uint>(*this, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
}

std::string to_string(DeviceType type) {
    return std::array{"gpu", "accelerator", "cpu", "other"}.at(static_cast<std::size_t>(type));
}

std::string to_string(SvmGrain grain) {
    return std::array{"coarse", "fine", "fine_with_atomics"}.at(static_cast<std::size_t>(grain));
}

std::ostream& operator<<(std::ostream& out, SvmGrain grain) {
    return out << to_string(grain);
}

std::ostream& operator<<(std::ostream& out, DeviceType type) {
    return out << to_string(type);
}

std::ostream& operator<<(std::ostream& out, const Device& device) {
    return out << (device ? cat("Device('", device.name(), "', ", device.type(), ')') : "Device(empty)");
}

} // namespace oclpp
