#pragma once

#include <oclpp/base/error.hpp>
#include <oclpp/base/handle.hpp>
#include <oclpp/base/shared.hpp>

namespace oclpp::detail {

/// Defined in <oclpp/core.hpp>.
template <class Object, cl_uint Name>
struct InfoNeedsCoreHeader;

/// What the objects that stand for an OpenCL handle have in common. `Object` has a constructor from
/// `Handle<Raw>` that Internals can reach.
template <class Object, class Raw>
class Wrapper {
public:
    /// Wraps a foreign handle and takes the caller's reference over, even if it throws.
    [[nodiscard]] static Object adopt(Raw raw) { return Internals::make<Object>(Handle<Raw>::adopt(raw)); }
    /// Wraps a foreign handle and adds a reference; the caller keeps its own.
    [[nodiscard]] static Object retain(Raw raw) { return Internals::make<Object>(Handle<Raw>::retain(raw)); }

    /// Any `CL_..._INFO` query, typed by CLHPP's tables. Needs <oclpp/core.hpp>.
    template <cl_uint Name>
    [[nodiscard]] auto info() const {
        return InfoNeedsCoreHeader<Object, Name>::get(static_cast<const Object&>(*this));
    }

private:
    friend Object;
    Wrapper() = default;
};

} // namespace oclpp::detail
