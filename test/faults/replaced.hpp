#pragma once

// Changes what the library sees of a real driver: its entry points, and its table of quirks.

#include "driver/entries.hpp"
#include "driver/quirks.hpp"
#include "support/support.hpp"

#include <functional>

namespace oclpp::test {

using detail::Quirks;

/// While it lives, the library's calls of an entry point go to `replacement`, on any thread.
template <class Name, class Result, class... Args>
class Replaced {
    using Entry = detail::EntryPoint<Name, Result(CL_API_CALL*)(Args...)>;

public:
    template <class Replacement>
    Replaced(detail::EntryPoint<Name, Result(CL_API_CALL*)(Args...)> /*entry*/, Replacement replacement) {
        const std::scoped_lock lock(mutex);
        current = std::make_shared<Function>(std::move(replacement));
        Entry::redirect(call);
    }
    Replaced(const Replaced&) = delete;
    Replaced& operator=(const Replaced&) = delete;
    ~Replaced() {
        Entry::redirect(Entry::original());
        std::unique_lock lock(mutex);
        const std::weak_ptr<Function> in_use = std::exchange(current, {});
        lock.unlock();
        CHECK(eventually([&] { return in_use.expired(); }));
    }

private:
    using Function = std::function<Result(Args...)>;

    static Result CL_API_CALL call(Args... args) {
        std::unique_lock lock(mutex);
        const std::shared_ptr<Function> replacement = current;
        lock.unlock();
        return replacement ? (*replacement)(args...) : Entry::original()(args...);
    }

    static inline std::mutex mutex;
    static inline std::shared_ptr<Function> current;
};

/// While the result lives, `look` gets the arguments of each call before the driver does.
template <class Entry, class Look>
auto watched(Entry entry, Look look) {
    return Replaced(entry, [look](auto... arguments) {
        look(arguments...);
        return Entry::original()(arguments...);
    });
}

/// While the result lives, it adds the calls to `count`.
template <class Entry>
auto counted(Entry entry, std::atomic<int>& count) {
    return watched(entry, [&count](auto...) { ++count; });
}

/// A new context and its queue, on a device whose table `change` has edited.
inline OnQueue with_quirks(Callback<void(Quirks&)> change) {
    detail::override_quirks(std::move(change));
    const Context context = Context::builder().build();
    detail::override_quirks({});
    return {.context = context};
}

/// While the result lives, every kernel reports `size` as its largest work-group.
inline auto kernels_reporting_groups_of(std::size_t size) {
    return Replaced(clGetKernelWorkGroupInfo, [size](cl_kernel kernel, cl_device_id device, cl_uint name,
                                                     std::size_t room, void* value, std::size_t* written) {
        const cl_int status = clGetKernelWorkGroupInfo.original()(kernel, device, name, room, value, written);
        if (name == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr) {
            *static_cast<std::size_t*>(value) = size;
        }
        return status;
    });
}

} // namespace oclpp::test
