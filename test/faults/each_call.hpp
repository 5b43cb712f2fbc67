#pragma once

#include "support/fault_layer.hpp"
#include "support/support.hpp"

#include <iostream>

namespace oclpp::test {

/// Runs `scenario` again and again, with the first, the second, and so on of its OpenCL calls failing. It
/// says whether its result is right, which it has to be unless an Error was thrown or reported.
inline void fail_each_call(const Callback<bool()>& scenario) {
    // A driver may unload its compiler with its last context.
    (void)shared_context();
    const std::string before = fault_layer::references();
    REQUIRE_MESSAGE(has(before, "clCreateContext"), "the layer is not loaded");
    REQUIRE(scenario());
    int errors = 0;
    for (long call = 0;; ++call) {
        const CaughtErrors reported;
        std::string error;
        bool right = false;
        fault_layer::fail_after(call);
        try {
            right = scenario();
        } catch (const Error& thrown) {
            error = thrown.what();
        }
        const bool balanced = eventually([&] { return fault_layer::references() == before; });
        const std::string failed = fault_layer::disarm();
        error += reported.text();
        INFO("call ", call, ", ", failed, ": ", error);
        REQUIRE_MESSAGE(balanced, fault_layer::references());
        CHECK((right || !error.empty()));
        errors += error.empty() ? 0 : 1;
        if (failed.empty()) {
            CHECK(error.empty());
            std::cout << call << " calls failed in turn, " << errors << " of them as errors\n";
            break;
        }
    }
    CHECK(errors > 0);
}

} // namespace oclpp::test
