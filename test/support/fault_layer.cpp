#include "support/fault_layer.hpp"

#include "support/layer.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <string_view>
#include <tuple>

namespace {

class Ledger {
public:
    void gain(const void* object, std::string_view function) {
        const std::scoped_lock lock(mutex_);
        ++held_.try_emplace(object, function, 0).first->second.second;
    }

    void lose(const void* object, std::string_view function) {
        const std::scoped_lock lock(mutex_);
        const auto found = held_.find(object);
        if (found == held_.end()) {
            excess_ += std::string(function) + " without a reference\n";
        } else if (--found->second.second == 0) {
            held_.erase(found);
        }
    }

    std::string text() {
        const std::scoped_lock lock(mutex_);
        std::map<std::string_view, long> totals;
        for (const auto& [object, entry] : held_) {
            totals[entry.first] += entry.second;
        }
        std::string text = excess_;
        for (const auto& [function, total] : totals) {
            text += std::string(function) + ": " + std::to_string(total) + '\n';
        }
        return text;
    }

private:
    std::mutex mutex_;
    std::map<const void*, std::pair<std::string_view, long>> held_;
    std::string excess_;
};

/// The library's threads may call until the process has gone.
Ledger& ledger() {
    static Ledger& only = *new Ledger;
    return only;
}

cl_icd_dispatch real{};
std::atomic<long> fuse = -1;
std::atomic<const char*> failed = nullptr;

/// The argument of type `T`; null if there is none.
template <class T, class... Args>
T argument(Args... args) {
    T found = nullptr;
    (
        [&](auto arg) {
            if constexpr (std::is_same_v<decltype(arg), T>) {
                found = arg;
            }
        }(args),
        ...);
    return found;
}

bool is_due(const char* name) {
    const bool due = fuse-- == 0;
    if (due) {
        failed = name;
    }
    return due;
}

template <class... Args>
cl_int call_for_status(const char* function, cl_int (*entry)(Args...), Args... args) {
    const std::string_view name = function;
    const bool due = is_due(function);
    // Devices go uncounted, since retaining a whole one means nothing.
    if constexpr (sizeof...(Args) == 1) {
        if (name.starts_with("clRetain") || name.starts_with("clRelease")) {
            if (!name.ends_with("Device")) {
                (ledger().*(name.starts_with("clRetain") ? &Ledger::gain : &Ledger::lose))(args..., name);
            }
            const cl_int status = entry(args...);
            return due ? CL_OUT_OF_HOST_MEMORY : status;
        }
    }
    return due ? CL_OUT_OF_HOST_MEMORY : entry(args...);
}

template <class Result, class... Args>
Result call(const char* function, Result (*entry)(Args...), Args... args) {
    const std::string_view name = function;
    if constexpr (std::is_void_v<Result>) {
        ledger().lose(argument<void*>(args...), name);
        entry(args...);
    } else {
        Result result{};
        bool succeeded = false;
        if constexpr (std::is_same_v<Result, cl_int>) {
            result = call_for_status(function, entry, args...);
            succeeded = result == CL_SUCCESS;
        } else if (!is_due(function)) {
            result = entry(args...);
            succeeded = result != nullptr;
            if (succeeded && (!std::is_same_v<Result, void*> || name == "clSVMAlloc")) {
                ledger().gain(result, name);
            }
        } else if (auto* const status = argument<cl_int*>(args...)) {
            *status = CL_OUT_OF_HOST_MEMORY;
        }
        if (auto* const event = argument<cl_event*>(args...); event != nullptr && succeeded) {
            ledger().gain(*event, name);
        }
        return result;
    }
}

} // namespace

void install_layer(cl_icd_dispatch& table) {
    real = table;
#define ENTRY(name) table.name = [](auto... args) { return call(#name, real.name, args...); };
#include "all_entries.inc"
#undef ENTRY
}

void fault_layer::fail_after(long count) {
    failed = nullptr;
    fuse = count;
}

std::string fault_layer::disarm() {
    fuse = -1;
    const char* name = failed;
    return name != nullptr ? name : "";
}

std::string fault_layer::references() {
    return ledger().text();
}
