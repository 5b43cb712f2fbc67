#include "support/fault_layer.hpp"

#include "support/layer.hpp"

#include <map>
#include <mutex>
#include <string_view>
#include <utility>

namespace {

/// The references that the program holds to the driver's objects.
class ReferenceCounts {
public:
    void gain(const void* object, std::string_view function) {
        const std::scoped_lock lock(mutex_);
        Count& count = counts_.try_emplace(object, Count{function}).first->second;
        ++count.references;
    }

    void lose(const void* object, std::string_view function) {
        const std::scoped_lock lock(mutex_);
        const auto found = counts_.find(object);
        if (found == counts_.end()) {
            excess_ += std::string(function) + " without a reference\n";
        } else if (--found->second.references == 0) {
            counts_.erase(found);
        }
    }

    std::string text() {
        const std::scoped_lock lock(mutex_);
        std::map<std::string_view, long> totals;
        for (const auto& [object, count] : counts_) {
            totals[count.first_given_by] += count.references;
        }
        std::string text = excess_;
        for (const auto& [function, total] : totals) {
            text += std::string(function) + ": " + std::to_string(total) + '\n';
        }
        return text;
    }

private:
    struct Count {
        std::string_view first_given_by;
        long references = 0;
    };

    std::mutex mutex_;
    std::map<const void*, Count> counts_;
    std::string excess_;
};

/// Chooses the call that fails.
class FaultInjector {
public:
    void arm(std::string_view function, long spared) {
        const std::scoped_lock lock(mutex_);
        function_ = function;
        spared_ = spared;
    }

    bool disarm() {
        const std::scoped_lock lock(mutex_);
        function_.clear();
        return std::exchange(spared_, 0) < 0;
    }

    /// Counts a call, and gives whether it is to fail.
    bool is_due(std::string_view function) {
        const std::scoped_lock lock(mutex_);
        seen_.insert(function);
        return function == function_ && spared_-- == 0;
    }

    std::set<std::string_view> take_seen() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(seen_, {});
    }

private:
    std::mutex mutex_;
    std::string function_;
    long spared_ = 0;
    std::set<std::string_view> seen_;
};

// The library's threads may call until the process has gone.
ReferenceCounts& reference_counts() {
    static ReferenceCounts& only = *new ReferenceCounts;
    return only;
}

FaultInjector& injector() {
    static FaultInjector& only = *new FaultInjector;
    return only;
}

cl_icd_dispatch below{};

/// The argument of type `T`; null if there is none.
template <class T, class... Args>
T argument(Args... args) {
    T found = nullptr;
    (
        [&](auto arg) {
            if constexpr (std::is_same_v<decltype(arg), T>) {
                found = arg;
            }
        }(args),
        ...);
    return found;
}

template <class... Args>
cl_int call_for_status(std::string_view name, cl_int (*entry)(Args...), Args... args) {
    const bool due = injector().is_due(name);
    // Devices go uncounted, since retaining a whole one means nothing.
    if constexpr (sizeof...(Args) == 1) {
        if (name.starts_with("clRetain") || name.starts_with("clRelease")) {
            if (!name.ends_with("Device")) {
                name.starts_with("clRetain") ? reference_counts().gain(args..., name)
                                             : reference_counts().lose(args..., name);
            }
            const cl_int status = entry(args...);
            return due ? CL_OUT_OF_HOST_MEMORY : status;
        }
    }
    return due ? CL_OUT_OF_HOST_MEMORY : entry(args...);
}

template <class Result, class... Args>
Result call(std::string_view name, Result (*entry)(Args...), Args... args) {
    if constexpr (std::is_void_v<Result>) {
        reference_counts().lose(argument<void*>(args...), name);
        entry(args...);
    } else {
        Result result{};
        bool succeeded = false;
        if constexpr (std::is_same_v<Result, cl_int>) {
            result = call_for_status(name, entry, args...);
            succeeded = result == CL_SUCCESS;
        } else if (!injector().is_due(name)) {
            result = entry(args...);
            succeeded = result != nullptr;
            if (succeeded && (!std::is_same_v<Result, void*> || name == "clSVMAlloc")) {
                reference_counts().gain(result, name);
            }
        } else if (auto* const status = argument<cl_int*>(args...)) {
            *status = CL_OUT_OF_HOST_MEMORY;
        }
        if (auto* const event = argument<cl_event*>(args...); event != nullptr && succeeded) {
            reference_counts().gain(*event, name);
        }
        return result;
    }
}

/// Puts this layer in front of a function that an extension gives by name. `Name` is a function that gives
/// the name.
template <class Function, class Name>
void intercept(void*& found, std::string_view asked, Name /*name*/) {
    static Function original = nullptr;
    if (found != nullptr && asked == Name()()) {
        original = reinterpret_cast<Function>(found);
        found =
            reinterpret_cast<void*>(Function([](auto... args) { return call(Name()(), original, args...); }));
    }
}

void* extension_function(cl_platform_id platform, const char* name) {
    using Handover =
        cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);
    using Wait = cl_int (*)(cl_command_queue, cl_uint, void* const*, const cl_ulong*, cl_uint,
                            const cl_event*, cl_event*);
    void* found = call("clGetExtensionFunctionAddressForPlatform",
                       below.clGetExtensionFunctionAddressForPlatform, platform, name);
    intercept<Handover>(found, name, [] { return "clEnqueueAcquireExternalMemObjectsKHR"; });
    intercept<Handover>(found, name, [] { return "clEnqueueReleaseExternalMemObjectsKHR"; });
    intercept<Wait>(found, name, [] { return "clEnqueueWaitSemaphoresKHR"; });
    return found;
}

} // namespace

void install_layer(cl_icd_dispatch& table) {
    below = table;
#define ENTRY(name) table.name = [](auto... args) { return call(#name, below.name, args...); };
#include "all_entries.inc"
#ifdef _WIN32
    ENTRY(clGetDeviceIDsFromD3D11KHR)
    ENTRY(clCreateFromD3D11BufferKHR)
    ENTRY(clCreateFromD3D11Texture2DKHR)
    ENTRY(clCreateFromD3D11Texture3DKHR)
    ENTRY(clEnqueueAcquireD3D11ObjectsKHR)
    ENTRY(clEnqueueReleaseD3D11ObjectsKHR)
#endif
#undef ENTRY
    table.clGetExtensionFunctionAddressForPlatform = extension_function;
}

void fault_layer::fail(std::string_view function, long spared) {
    injector().arm(function, spared);
}

bool fault_layer::disarm() {
    return injector().disarm();
}

std::set<std::string_view> fault_layer::take_functions() {
    return injector().take_seen();
}

std::string fault_layer::references() {
    return reference_counts().text();
}
