#pragma once

#include <oclpp/runtime/checks.hpp>
#include <oclpp/runtime/device.hpp>

namespace oclpp {

class ContextBuilder;
namespace detail {
struct ContextState;
} // namespace detail

/// One or more devices of a platform that share memory objects and programs.
class OCLPP_API Context : public detail::Wrapper<Context, cl_context> {
public:
    Context() = default;
    [[nodiscard]] static ContextBuilder builder();

    [[nodiscard]] std::vector<Device> devices() const;
    /// Throws Error if there is no device at `index`.
    [[nodiscard]] Device device(std::size_t index = 0, Site site = Site::current()) const;
    [[nodiscard]] Platform platform() const;
    /// Those of its builder and of `OCLPP_CHECK`.
    [[nodiscard]] Checks checks() const;

    [[nodiscard]] cl_context handle() const noexcept;
    explicit operator bool() const noexcept { return static_cast<bool>(state_); }
    friend bool operator==(const Context& a, const Context& b) noexcept { return a.state_ == b.state_; }

private:
    friend detail::Internals;
    explicit Context(detail::Handle<cl_context> handle);
    explicit Context(detail::Ref<detail::ContextState> state) : state_(std::move(state)) {}

    detail::Ref<detail::ContextState> state_;
};

class [[nodiscard]] OCLPP_API ContextBuilder {
public:
    /// Adds a device. With none added, the context has `Device::select()`.
    ContextBuilder& device(const Device& device) &;
    ContextBuilder device(const Device& device) && { return std::move(this->device(device)); }
    /// Adds several. They must all be of one platform.
    ContextBuilder& devices(const std::vector<Device>& list) &;
    ContextBuilder devices(const std::vector<Device>& list) && { return std::move(devices(list)); }

    /// A property for `clCreateContext`, such as CL_CONTEXT_INTEROP_USER_SYNC. A later value replaces an
    /// earlier one. The platform follows from the devices. `build` throws Error if the driver refuses one.
    ContextBuilder& property(cl_context_properties name, cl_context_properties value) &;
    ContextBuilder property(cl_context_properties name, cl_context_properties value) && {
        return std::move(property(name, value));
    }

    /// Turns on checked mode, with these beside any that `OCLPP_CHECK` names.
    ContextBuilder& checks(Checks wanted) & {
        checks_ = wanted;
        return *this;
    }
    ContextBuilder checks(Checks wanted) && { return std::move(checks(wanted)); }

    [[nodiscard]] Context build(Site site = Site::current()) const;

private:
    detail::Boxed<std::vector<Device>> devices_;
    /// Names and values in turn.
    detail::Boxed<std::vector<cl_context_properties>> properties_;
    Checks checks_ = Checks::none;
};

inline ContextBuilder Context::builder() {
    return {};
}

OCLPP_API std::ostream& operator<<(std::ostream& out, const Context& context);

} // namespace oclpp
