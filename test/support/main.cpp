#ifdef __MINGW32__
// mingw frees a thread's storage before it runs the destructors of what is in it.
#define DOCTEST_THREAD_LOCAL
#endif
#define DOCTEST_CONFIG_IMPLEMENT
#include "support/support.hpp"

#include <iostream>

int main(int argc, char** argv) {
    // An error that no test expected must not pass in silence.
    static std::atomic<bool> unexpected = false;
    oclpp::set_error_handler([](const oclpp::Error& error) {
        std::cerr << "unexpected error: " << error.what() << '\n';
        unexpected = true;
    });
    const int result = doctest::Context(argc, argv).run();
    if (unexpected || result != 0) {
        return 1;
    }
    constexpr int skipped_status = 77;
    return oclpp::test::were_all_skipped() ? skipped_status : 0;
}
