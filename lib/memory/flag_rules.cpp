#include "memory/memory_state.hpp"

#include <bit>

namespace oclpp::detail {
namespace {

/// One kind of access: the parent's unless given, and never wider than the parent's.
MemFlags narrowed(MemFlags given, MemFlags inherited, MemFlags widest, MemFlags narrowest,
                  std::string_view noun) {
    if (given != MemFlags{} && given != inherited && given != narrowest && inherited != widest) {
        refuse(CL_INVALID_VALUE, noun, " cannot be ", given, " when its parent is ", inherited,
               "; access can only be narrowed");
    }
    return given != MemFlags{} ? given : inherited;
}

} // namespace

MemFlags with_device_access(MemFlags flags) {
    return has_any(flags, device_access_flags) ? flags : flags | MemFlags::read_write;
}

MemFlags inherited_access(MemFlags given, MemFlags parent, std::string_view noun) {
    return narrowed(given & device_access_flags, parent & device_access_flags, MemFlags::read_write, {},
                    noun) |
           narrowed(given & host_access_flags, parent & host_access_flags, {}, MemFlags::host_no_access,
                    noun);
}

void check_flags(MemFlags flags) {
    const auto count = [&](MemFlags group) {
        return std::popcount(static_cast<std::uint64_t>(flags & group));
    };
    if ((flags & (device_access_flags | host_access_flags | host_pointer_flags)) != flags) {
        refuse(CL_INVALID_VALUE,
               "the flags have bits that are no MemFlags: ", static_cast<std::uint64_t>(flags));
    }
    if (count(device_access_flags) > 1 || count(host_access_flags) > 1 ||
        (has_any(flags, MemFlags::use_host_ptr) && count(host_pointer_flags) > 1)) {
        refuse(CL_INVALID_VALUE, "the flags ", flags, " contradict each other");
    }
}

} // namespace oclpp::detail
