#pragma once

#include "support/images.hpp"

#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace oclpp::test {

/// The path that OCLPP_TEST_PATH names, else `automatic`.
inline InteropPath path_under_test() {
    for (const InteropPath path :
         {InteropPath::shared, InteropPath::staged, InteropPath::imported, InteropPath::copied}) {
        if (printed(path) == variable("OCLPP_TEST_PATH")) {
            return path;
        }
    }
    return InteropPath::automatic;
}

/// Checks that `round`, which uses and drops `bytes` of memory, leaves no file descriptor and no memory
/// behind. `on_device` gives the bytes that are in use beside the process's own.
inline void check_no_leak(std::size_t bytes, const Callback<void()>& round,
                          const Callback<double()>& on_device) {
    const auto descriptors = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
#ifdef __GLIBC__
    // Otherwise each thread's arena keeps some of the large blocks that were freed.
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
#endif
    const auto used = [&] {
        double pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        return (pages * 4096) + on_device();
    };
    // Drivers and allocators fill their caches first.
    for (int i = 0; i < 4; ++i) {
        round();
    }
    const auto descriptors_before = descriptors();
    const double used_before = used();
    constexpr int rounds = 24;
    for (int i = 0; i < rounds; ++i) {
        round();
    }
    // What the last rounds dropped may still be on its way out.
    CHECK(eventually([&] { return descriptors() - descriptors_before < rounds / 2; }));
    // A sanitizer holds freed memory back, and looks for leaks itself.
    if (const std::string sanitizer = variable("OCLPP_TEST_SANITIZER");
        sanitizer.empty() || sanitizer == "none") {
        CHECK(eventually([&] { return (used() - used_before) / static_cast<double>(bytes) < rounds / 2.0; }));
    }
}

} // namespace oclpp::test
