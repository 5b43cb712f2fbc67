#include "driver/entries.hpp"

#include "base/check.hpp"

#include <mutex>

namespace oclpp::detail {
namespace {

struct DriverTurn {
    std::mutex mutex;
};

template <auto Function, class Result, class... Args>
Result CL_API_CALL in_turn(Args... args) {
    const std::scoped_lock lock(immortal<DriverTurn>().mutex);
    return Function(args...);
}

template <auto Function, class Result, class... Args>
void serialize(Result(CL_API_CALL* /*signature*/)(Args...)) {
    target_of<Function> = in_turn<Function, Result, Args...>;
}

} // namespace

void serialize_driver_calls() noexcept {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OCLPP_SERIALIZE(name) serialize<&::name>(&::name);
    OCLPP_EACH_ENTRY(OCLPP_SERIALIZE)
#undef OCLPP_SERIALIZE
}

} // namespace oclpp::detail
