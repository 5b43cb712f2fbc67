#include "stress/some_work.hpp"

extern "C" [[gnu::visibility("default")]] bool run_in_plugin() {
    static const oclpp::test::SomeWork work;
    return work.run();
}
