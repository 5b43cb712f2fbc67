#pragma once

#include "support/fault_layer.hpp"
#include "support/support.hpp"

#include <iostream>

namespace oclpp::test {

/// Runs `scenario` again and again, with another of its OpenCL calls failing each time. The scenario gives
/// whether its result is right, which it has to be unless an Error was thrown or reported.
inline void fail_each_call(const Callback<bool()>& scenario) {
    // A driver may unload its compiler with its last context.
    (void)shared_context();
    const std::string before = fault_layer::references();
    REQUIRE_MESSAGE(has(before, "clCreateContext"), "the layer is not loaded");
    (void)fault_layer::take_functions();
    REQUIRE(scenario());
    // With the caches warm, it may call other functions.
    REQUIRE(scenario());
    REQUIRE(eventually([&] { return fault_layer::references() == before; }));

    int calls = 0;
    int errors = 0;
    // Calls are counted for each function: the number of polls varies, and would shift a count of all.
    for (const std::string_view function : fault_layer::take_functions()) {
        for (long spared = 0;; ++spared, ++calls) {
            const CaughtErrors reported;
            std::string error;
            bool right = false;
            fault_layer::fail(function, spared);
            try {
                right = scenario();
            } catch (const Error& thrown) {
                error = thrown.what();
            }
            const bool balanced = eventually([&] { return fault_layer::references() == before; });
            const bool reached = fault_layer::disarm();
            error += reported.text();
            INFO("call ", spared + 1, " of ", std::string(function), ": ", error);
            REQUIRE_MESSAGE(balanced, fault_layer::references());
            CHECK((right || !error.empty()));
            if (!reached) {
                CHECK(error.empty());
                break;
            }
            errors += error.empty() ? 0 : 1;
        }
    }
    std::cout << calls << " calls failed in turn, " << errors << " of them as errors\n";
    CHECK(errors > 0);
}

} // namespace oclpp::test
