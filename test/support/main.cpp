#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <oclpp/base/error_handler.hpp>

#include <atomic>
#include <iostream>

int main(int argc, char** argv) {
    // An error that no test expected must not pass in silence.
    static std::atomic<bool> unexpected = false;
    oclpp::set_error_handler([](const oclpp::Error& error) {
        std::cerr << "unexpected error: " << error.what() << '\n';
        unexpected = true;
    });
    const int result = doctest::Context(argc, argv).run();
    return unexpected ? 1 : result;
}
