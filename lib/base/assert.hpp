#pragma once

namespace oclpp::detail {

[[noreturn]] void fail_assertion(const char* condition, const char* file, int line) noexcept;

} // namespace oclpp::detail

/// Ends the process if an invariant of the library is broken. It is in every build, so keep it cheap.
#define OCLPP_ASSERT(condition)                                                                              \
    ((condition) ? void() : ::oclpp::detail::fail_assertion(#condition, __FILE__, __LINE__))
