#include "driver/entries.hpp"

#include "base/check.hpp"
#include "base/immortal.hpp"

#include <mutex>

namespace oclpp::detail {
namespace {

struct DriverLock {
    std::mutex mutex;
};

template <class Name, class Result, class... Args>
Result CL_API_CALL in_turn(Args... args) {
    static const auto function = EntryPoint<Name, Result(CL_API_CALL*)(Args...)>::original();
    const std::scoped_lock lock(immortal<DriverLock>().mutex);
    return function(args...);
}

template <class Name, class Result, class... Args>
void serialize(EntryPoint<Name, Result(CL_API_CALL*)(Args...)> entry) {
    entry.redirect(in_turn<Name, Result, Args...>);
}

} // namespace

void serialize_driver_calls() noexcept {
#define OCLPP_SERIALIZE(name) serialize(name);
    OCLPP_SERIALIZED_ENTRIES(OCLPP_SERIALIZE)
#undef OCLPP_SERIALIZE
}

} // namespace oclpp::detail
