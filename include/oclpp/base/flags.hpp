#pragma once

#include <oclpp/base/config.hpp>

#include <cstdint>
#include <iosfwd>
#include <string>

namespace oclpp {

/// How kernels and the host may use a memory object, and where it lives. Combine with `|`.
enum class MemFlags : std::uint64_t { // NOLINT(performance-enum-size): as wide as cl_mem_flags
    read_write = CL_MEM_READ_WRITE,
    write_only = CL_MEM_WRITE_ONLY,
    read_only = CL_MEM_READ_ONLY,
    use_host_ptr = CL_MEM_USE_HOST_PTR,
    alloc_host_ptr = CL_MEM_ALLOC_HOST_PTR,
    copy_host_ptr = CL_MEM_COPY_HOST_PTR,
    host_write_only = CL_MEM_HOST_WRITE_ONLY,
    host_read_only = CL_MEM_HOST_READ_ONLY,
    host_no_access = CL_MEM_HOST_NO_ACCESS,
};

constexpr MemFlags operator|(MemFlags a, MemFlags b) noexcept {
    return static_cast<MemFlags>(static_cast<std::uint64_t>(a) | static_cast<std::uint64_t>(b));
}
constexpr MemFlags operator&(MemFlags a, MemFlags b) noexcept {
    return static_cast<MemFlags>(static_cast<std::uint64_t>(a) & static_cast<std::uint64_t>(b));
}
constexpr MemFlags& operator|=(MemFlags& a, MemFlags b) noexcept {
    return a = a | b;
}
/// Whether `flags` has any of `wanted`.
constexpr bool has_any(MemFlags flags, MemFlags wanted) noexcept {
    return (flags & wanted) != MemFlags{};
}

/// What a kernel does with memory.
enum class Access : std::uint8_t { read_write, read_only, write_only };

/// "read_only | host_no_access", or "none".
OCLPP_API std::string to_string(MemFlags flags);
OCLPP_API std::ostream& operator<<(std::ostream& out, MemFlags flags);
OCLPP_API std::ostream& operator<<(std::ostream& out, Access access);

} // namespace oclpp
