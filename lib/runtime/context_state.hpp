#pragma once

#include "base/check.hpp"
#include "driver/entries.hpp"
#include "driver/quirks.hpp"
#include "runtime/checker.hpp"

#include <oclpp/runtime/context.hpp>

#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace oclpp::detail {

struct QueueCore;

/// What commands need to know about a device, asked once.
struct DeviceFacts {
    explicit DeviceFacts(const Device& of);

    Device device;
    std::string name;
    Quirks quirks;
    DeviceType type;
    bool shares_host_memory;
    /// The last work-group of an axis may be smaller than the others, if the program allows that too.
    bool has_non_uniform_groups;
    std::uint64_t max_alloc_bytes;
    std::uint64_t local_mem_bytes;
    std::size_t align_bytes;
    std::size_t max_work_group_size;
    std::array<std::size_t, 3> max_work_item_sizes;
};

struct ContextState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_CONTEXT;
    static constexpr std::string_view type_name = "Context";

    /// With no `ids`, it asks the driver for the devices.
    ContextState(Handle<cl_context> raw, std::vector<cl_device_id> ids);
    ~ContextState() override;

    /// Throws Error if the device is not one of the context's.
    [[nodiscard]] std::size_t index_of(const Device& device) const;

    [[nodiscard]] bool has(const Device& device) const;

    /// The first device's, for a fault of the driver as a whole. All the devices have one driver.
    [[nodiscard]] const Quirks& quirks() const noexcept { return devices.front().quirks; }

    /// A state that has the same handle and only these of the devices, for building programs. With none or
    /// all, it is this one. Throws Error if one is not the context's.
    [[nodiscard]] Ref<ContextState> part(const std::vector<Device>& some);
    [[nodiscard]] ContextState& whole() noexcept { return part_of ? *part_of : *this; }

    /// A queue for the library's own short commands, made on first use. It takes no part in ordering.
    [[nodiscard]] cl_command_queue private_queue(std::size_t device_index = 0);

    /// The context's one `T`, made on first use and destroyed with the context. It lets higher layers keep
    /// state here. `T` is constructed from the ContextState and must not hold a reference count on it.
    template <class T>
    T& attachment() {
        static char key = 0;
        const std::scoped_lock lock(attachments_mutex_);
        std::shared_ptr<void>& slot = attachments_[&key];
        if (!slot) {
            slot = std::make_shared<T>(*this);
        }
        return *static_cast<T*>(slot.get());
    }

    /// For the check of leaks. `made_at` belongs to the state of a new object.
    void note_made(Site& made_at, Site site) const {
        if (checker) {
            checker->note_made(made_at, site);
        }
    }

    Handle<cl_context> handle;
    std::vector<DeviceFacts> devices;
    /// Null unless `part` made this.
    Ref<ContextState> part_of;
    /// Null unless it is checked. It is set before the context is shared.
    std::unique_ptr<Checker> checker;

    /// Guards `queues`, which only the scheduler touches. Taken before any queue's own lock.
    std::mutex queues_mutex;
    std::unordered_set<QueueCore*> queues;

private:
    std::mutex private_queues_mutex_;
    std::vector<Handle<cl_command_queue>> private_queues_;
    std::mutex attachments_mutex_;
    std::unordered_map<const void*, std::shared_ptr<void>> attachments_;
};

/// Throws Error, naming `what` and `other`, unless both contexts are the same.
void require_same_context(const ContextState& a, std::string_view what, const ContextState& b,
                          std::string_view other);

/// A new queue for the library's own work, which takes no part in ordering.
Handle<cl_command_queue> make_private_queue(const ContextState& context, std::size_t device_index = 0);

/// A new context of devices of one platform. `extra` is pairs of a property's name and its value.
OCLPP_API Context create_context(const std::vector<Device>& devices,
                                 std::vector<cl_context_properties> extra = {}, Checks checks = Checks::none);

inline Context to_context(const Ref<ContextState>& state) {
    return Internals::make<Context>(state);
}

} // namespace oclpp::detail
