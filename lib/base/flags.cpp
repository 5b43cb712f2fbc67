#include "base/text.hpp"

#include <oclpp/base/flags.hpp>

#include <array>
#include <ostream>
#include <utility>

namespace oclpp {

std::string to_string(MemFlags flags) {
    using enum MemFlags;
    constexpr std::array<std::pair<MemFlags, const char*>, 9> names{{
        {read_write, "read_write"},
        {write_only, "write_only"},
        {read_only, "read_only"},
        {use_host_ptr, "use_host_ptr"},
        {alloc_host_ptr, "alloc_host_ptr"},
        {copy_host_ptr, "copy_host_ptr"},
        {host_write_only, "host_write_only"},
        {host_read_only, "host_read_only"},
        {host_no_access, "host_no_access"},
    }};
    std::vector<std::string> present;
    for (const auto& [flag, name] : names) {
        if (has_any(flags, flag)) {
            present.emplace_back(name);
        }
    }
    return present.empty() ? "none" : detail::join(present, " | ");
}

std::ostream& operator<<(std::ostream& out, MemFlags flags) {
    return out << to_string(flags);
}

std::ostream& operator<<(std::ostream& out, Access access) {
    return out << std::array{"read_write", "read_only", "write_only"}.at(static_cast<std::size_t>(access));
}

} // namespace oclpp
