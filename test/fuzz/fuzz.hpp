#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

/// Gives one input to a reader. Any exception that leaves it is a failure.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace oclpp::fuzz {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

inline void expect(bool holds, const char* property) {
    if (!holds) {
        (void)std::fprintf(stderr, "it does not hold that %s\n", property);
        std::abort();
    }
}

} // namespace oclpp::fuzz
