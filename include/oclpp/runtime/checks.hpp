#pragma once

#include <oclpp/base/error.hpp>

#include <cstdint>

namespace oclpp {

/// The bugs that checked mode looks for. Combine with `|`.
enum class Checks : std::uint8_t {
    none = 0,
    /// A kernel writes up to 16 KiB before or past a buffer or a sub-buffer.
    bounds = 1,
    /// The host, a copy or a `const` parameter reads memory that nothing wrote.
    uninitialized = 2,
    /// A kernel changes memory that it may only read.
    constness = 4,
    /// A launch makes a NaN or an infinity from finite numbers.
    nan = 8,
    /// Objects are still alive when the process ends.
    leaks = 16,
};

constexpr Checks operator|(Checks a, Checks b) noexcept {
    return static_cast<Checks>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
/// Whether `checks` has any of `wanted`.
constexpr bool has_any(Checks checks, Checks wanted) noexcept {
    return (static_cast<unsigned>(checks) & static_cast<unsigned>(wanted)) != 0;
}

/// Reads what `OCLPP_CHECK` takes: names with commas between, "1" for all but `nan`, or "0". Throws Error for
/// any other word.
[[nodiscard]] OCLPP_API Checks parse_checks(std::string_view text);
/// "bounds,nan", or "0".
OCLPP_API std::string to_string(Checks checks);

/// A finding of checked mode. It goes to the error handler, and the program runs on. `where()` is the line of
/// the `enq()`, or for a leak the line that made the object.
class OCLPP_API KernelFault : public Error {
public:
    KernelFault(Checks found_by, std::string message, Site where)
        : Error(CL_INVALID_OPERATION, std::move(message), where), kind_(found_by) {}

    /// The check that found it.
    [[nodiscard]] Checks kind() const noexcept { return kind_; }

private:
    Checks kind_;
};

} // namespace oclpp
