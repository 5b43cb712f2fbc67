#include "base/builder_settings.hpp"
#include "base/registry.hpp"
#include "driver/query.hpp"
#include "runtime/context_state.hpp"
#include "runtime/device_query.hpp"

#include <algorithm>
#include <ostream>

namespace oclpp {
using namespace detail;
namespace {

Ref<ContextState> whole_context(Handle<cl_context> handle, std::vector<cl_device_id> ids, Checks checks) {
    auto state = make_ref<ContextState>(std::move(handle), std::move(ids));
    state->checker = make_checker(*state, checks);
    return state;
}

} // namespace

DeviceFacts::DeviceFacts(const Device& of)
    : device(of), name(of.name()), quirks(quirks_of(of.handle())), type(of.type()),
      shares_host_memory(of.shares_host_memory()),
      has_non_uniform_groups(of.version_at_least(3, 0)
                                 ? property<cl_bool>(of, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != CL_FALSE
                                 : of.version_at_least(2, 0)),
      max_alloc_bytes(of.max_alloc_bytes()), local_mem_bytes(of.local_mem_bytes()),
      align_bytes(std::max<std::size_t>(1, of.mem_base_addr_align_bytes())),
      max_work_group_size(of.max_work_group_size()), max_work_item_sizes(of.max_work_item_sizes().padded(1)) {
    if (!of.version_at_least(1, 2)) {
        throw Unsupported(
            cat("device '", name, "' offers ", of.version(), ", and oclpp needs OpenCL 1.2 or later"));
    }
}

ContextState::ContextState(Handle<cl_context> raw, std::vector<cl_device_id> ids) : handle(std::move(raw)) {
    if (ids.empty()) {
        ids = query<std::vector<cl_device_id>>(clGetContextInfo, handle.get(), CL_CONTEXT_DEVICES);
    }
    for (auto* id : ids) {
        devices.emplace_back(Device::retain(id));
    }
    if (quirks().serves_one_thread_at_a_time) {
        serialize_driver_calls();
    }
}

ContextState::~ContextState() {
    Registry<ContextState>::remove(handle.get(), this);
}

Ref<ContextState> ContextState::part(const std::vector<Device>& some) {
    std::vector<cl_device_id> ids;
    for (const Device& device : some) {
        (void)index_of(device);
    }
    for (const DeviceFacts& facts : devices) {
        if (std::ranges::count(some, facts.device) != 0) {
            ids.push_back(facts.device.handle());
        }
    }
    if (ids.empty() || ids.size() == devices.size()) {
        return Ref<ContextState>(this);
    }
    auto made = make_ref<ContextState>(handle, std::move(ids));
    made->part_of = Ref<ContextState>(this);
    return made;
}

bool ContextState::has(const Device& device) const {
    return std::ranges::count(devices, device, &DeviceFacts::device) != 0;
}

std::size_t ContextState::index_of(const Device& device) const {
    const auto found = std::ranges::find(devices, device, &DeviceFacts::device);
    if (found == devices.end()) {
        refuse(CL_INVALID_DEVICE, "device '", device.name(),
               "' is not in this context; build the context with it, or use one of Context::devices()");
    }
    return static_cast<std::size_t>(found - devices.begin());
}

cl_command_queue ContextState::private_queue(std::size_t device_index) {
    const std::scoped_lock lock(private_queues_mutex_);
    private_queues_.resize(devices.size());
    if (!private_queues_[device_index]) {
        private_queues_[device_index] = make_private_queue(*this, device_index);
    }
    return private_queues_[device_index].get();
}

void detail::require_same_context(const ContextState& a, std::string_view what, const ContextState& b,
                                  std::string_view other) {
    if (&a != &b) {
        refuse(CL_INVALID_CONTEXT, what, " and ", other,
               " belong to different contexts; make both from one Context");
    }
}

Handle<cl_command_queue> detail::make_private_queue(const ContextState& context, std::size_t device_index) {
    return create("clCreateCommandQueue", clCreateCommandQueue, context.handle.get(),
                  context.devices[device_index].device.handle(), cl_command_queue_properties{0});
}

Context detail::create_context(const std::vector<Device>& devices, std::vector<cl_context_properties> extra,
                               Checks checks) {
    const Platform platform = devices.front().platform();
    std::vector<cl_device_id> ids;
    for (const Device& device : devices) {
        if (device.platform() != platform) {
            refuse(CL_INVALID_DEVICE, "devices '", devices.front().name(), "' and '", device.name(),
                   "' are of different platforms; make a context for each platform");
        }
        ids.push_back(device.handle());
    }
    extra.insert(extra.end(),
                 {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform.handle()), 0});
    auto handle = create("clCreateContext", clCreateContext, extra.data(), static_cast<cl_uint>(ids.size()),
                         ids.data(), nullptr, nullptr);
    // Asked for the devices, one driver names a sub-device's parent.
    return to_context(Registry<ContextState>::intern(
        handle.get(), [&] { return whole_context(std::move(handle), ids, checks); }));
}

Context::Context(Handle<cl_context> handle)
    : state_(Registry<ContextState>::intern(
          handle.get(), [&] { return whole_context(std::move(handle), {}, Checks::none); })) {}

std::vector<Device> Context::devices() const {
    std::vector<Device> list;
    for (const DeviceFacts& facts : require(state_).devices) {
        list.push_back(facts.device);
    }
    return list;
}

Device Context::device(std::size_t index, Site site) const {
    return located(site, [&] {
        const auto& all = require(state_).devices;
        if (index >= all.size()) {
            refuse(CL_INVALID_DEVICE, "the context has ", counted(all.size(), "device"),
                   ", so none at index ", index);
        }
        return all[index].device;
    });
}

Platform Context::platform() const {
    return require(state_).devices.front().device.platform();
}

Checks Context::checks() const {
    return require(state_).checker ? state_->checker->checks : Checks::none;
}

cl_context Context::handle() const noexcept {
    return state_ ? state_->handle.get() : nullptr;
}

ContextBuilder& ContextBuilder::device(const Device& device) & {
    return devices({device});
}

ContextBuilder& ContextBuilder::devices(const std::vector<Device>& list) & {
    std::vector<Device>& chosen = edit(devices_);
    for (const Device& device : list) {
        if (std::ranges::find(chosen, device) == chosen.end()) {
            chosen.push_back(device);
        }
    }
    return *this;
}

ContextBuilder& ContextBuilder::property(cl_context_properties name, cl_context_properties value) & {
    std::vector<cl_context_properties>& list = edit(properties_);
    for (std::size_t at = 0; at < list.size(); at += 2) {
        if (list[at] == name) {
            list[at + 1] = value;
            return *this;
        }
    }
    list.insert(list.end(), {name, value});
    return *this;
}

Context ContextBuilder::build(Site site) const {
    return located(site, [&] {
        const std::vector<Device> list = devices_ ? devices_->value : std::vector{Device::select(site)};
        if (list.empty()) {
            refuse(CL_INVALID_VALUE, "a context needs a device, and the list given to devices() is empty");
        }
        const std::vector<cl_context_properties>& given = settings_of(properties_);
        std::vector<cl_context_properties> extra;
        for (std::size_t at = 0; at < given.size(); at += 2) {
            if (given[at] == 0) {
                refuse(CL_INVALID_PROPERTY,
                       "0 is not the name of a context property; the builder ends the list itself");
            }
            if (given[at] != CL_CONTEXT_PLATFORM) {
                extra.insert(extra.end(), {given[at], given[at + 1]});
            } else if (given[at + 1] !=
                       reinterpret_cast<cl_context_properties>(list.front().platform().handle())) {
                refuse(CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not the platform of device '",
                       list.front().name(),
                       "'; leave the property out, and choose the platform by its devices");
            }
        }
        return create_context(list, std::move(extra), checks_);
    });
}

std::ostream& operator<<(std::ostream& out, const Context& context) {
    if (!context) {
        return out << "Context(empty)";
    }
    std::vector<std::string> names;
    for (const DeviceFacts& facts : state_of(context).devices) {
        names.push_back(cat('\'', facts.name, '\''));
    }
    return out << "Context(" << join(names, ", ") << ')';
}

} // namespace oclpp
