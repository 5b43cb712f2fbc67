#include "base/immortal.hpp"
#include "driver/fork.hpp"
#include "driver/query.hpp"
#include "driver/quirks.hpp"

#include <oclpp/runtime/device.hpp>

#include <mutex>
#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

/// Loaders and drivers set themselves up in the first listing call, and not all of them under a lock.
struct Discovery {
    std::mutex mutex;
};

template <class Id, class List>
std::vector<Id> discover(std::string_view call, cl_int none_found, List list) {
    const std::scoped_lock lock(immortal<Discovery>().mutex);
    if constexpr (std::same_as<Id, cl_device_id>) {
        guard_against_fork();
    }
    cl_uint count = 0;
    const cl_int status = list(0, nullptr, &count);
    if (status != CL_SUCCESS) {
        // In a child of `fork`, NVIDIA gives a status that doesn't say why.
        refuse_in_forked_child(call);
    }
    if (status == none_found) {
        return {};
    }
    check(status, call);
    std::vector<Id> ids(count);
    if (count != 0) {
        check(list(count, ids.data(), nullptr), call);
    }
    return ids;
}

} // namespace

std::vector<Platform> Platform::list() {
    // This is CL_PLATFORM_NOT_FOUND_KHR, of the loaders' extension.
    constexpr cl_int no_platform = -1001;
    std::vector<Platform> platforms;
    if (!clGetPlatformIDs.exists()) {
        return platforms;
    }
    for (auto* id : discover<cl_platform_id>("clGetPlatformIDs", no_platform, clGetPlatformIDs)) {
        platforms.push_back(adopt(id));
    }
    return platforms;
}

Platform Platform::adopt(cl_platform_id raw) {
    if (raw == nullptr) {
        refuse(CL_INVALID_PLATFORM, "a null handle cannot be wrapped as a Platform");
    }
    Platform platform;
    platform.raw_ = raw;
    return platform;
}

cl_platform_id Platform::required() const {
    if (raw_ == nullptr) {
        throw_empty(CL_INVALID_PLATFORM, "Platform");
    }
    return raw_;
}

std::vector<Device> Platform::devices() const {
    const auto list = [raw = required()](cl_uint capacity, cl_device_id* ids, cl_uint* count) {
        return clGetDeviceIDs(raw, CL_DEVICE_TYPE_ALL, capacity, ids, count);
    };
    std::vector<Device> devices;
    for (auto* id : discover<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, list)) {
        devices.push_back(Device::retain(id));
    }
    return devices;
}

std::string Platform::name() const {
    return query<std::string>(clGetPlatformInfo, required(), CL_PLATFORM_NAME);
}

std::string Platform::vendor() const {
    return query<std::string>(clGetPlatformInfo, required(), CL_PLATFORM_VENDOR);
}

std::string Platform::version() const {
    return query<std::string>(clGetPlatformInfo, required(), CL_PLATFORM_VERSION);
}

std::vector<std::string> Platform::extensions() const {
    return split(query<std::string>(clGetPlatformInfo, required(), CL_PLATFORM_EXTENSIONS), " ");
}

Backend Platform::backend() const {
    return backend_of(name());
}

std::string to_string(Backend backend) {
    return std::array{"other", "nvidia", "amd", "intel", "apple", "pocl", "rusticl", "oclgrind"}.at(
        static_cast<std::size_t>(backend));
}

std::ostream& operator<<(std::ostream& out, Backend backend) {
    return out << to_string(backend);
}

std::ostream& operator<<(std::ostream& out, const Platform& platform) {
    return out << (platform ? cat("Platform('", platform.name(), "', ", platform.version(), ')')
                            : "Platform(empty)");
}

} // namespace oclpp
