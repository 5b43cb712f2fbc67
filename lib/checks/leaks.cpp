#include "checks/leaks.hpp"

#include "base/registry.hpp"
#include "driver/fork.hpp"
#include "memory/memory_state.hpp"
#include "program/kernel_state.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

/// Two threads may be given the same program.
constinit LightMutex made_at_mutex;
constinit std::atomic<bool> watches_any = false;

/// Adds the objects of one kind, those of one line and description together.
template <class State, class Describe>
void find_leaks(std::vector<KernelFault>& found, Describe describe) {
    std::map<std::tuple<std::string_view, unsigned, std::string>, std::pair<Site, std::size_t>> alive;
    for (const Ref<State>& state : Registry<State>::all()) {
        const Locked lock(made_at_mutex);
        if (const Site site = state->made_at; site.line() != 0) {
            auto& entry = alive[{site.file_name(), site.line(), describe(*state)}];
            entry = {site, entry.second + 1};
        }
    }
    for (const auto& [key, entry] : alive) {
        const auto& [site, count] = entry;
        found.emplace_back(Checks::leaks,
                           cat("leaks: ", std::get<2>(key), " is still alive at the end",
                               count > 1 ? cat(", and ", count - 1, " more like it") : "",
                               "; it was made here"),
                           site);
    }
}

/// It runs after the functions of `atexit`, and so after the destructors of static objects.
#if defined(__GNUC__) || defined(__clang__)
[[gnu::destructor]]
#endif
void report_leaks() noexcept {
    if (!watches_any || is_forked_child) {
        return;
    }
    reporting([] {
        std::vector<KernelFault> found;
        find_leaks<MemoryState>(found, [](const MemoryState& memory) {
            return cat(memory.image ? "an image of " : "a buffer of ", counted(memory.bytes, "byte"));
        });
        find_leaks<KernelState>(found, [](const KernelState& kernel) {
            return cat("the kernel '", kernel.signature.name, '\'');
        });
        find_leaks<ProgramState>(found, [](const ProgramState&) { return "a program"; });
        find_leaks<QueueState>(found, [](const QueueState&) { return "a queue"; });
        for (const KernelFault& leak : found) {
            report(std::make_exception_ptr(leak));
        }
    });
}

#if !defined(__GNUC__) && !defined(__clang__)
// The library's static objects are then made before the program's, and destroyed after them.
#pragma init_seg(lib)
const int is_report_due = std::atexit(report_leaks);
#endif

} // namespace

void watch_for_leak(Site& made_at, Site site) {
    const Locked lock(made_at_mutex);
    made_at = site;
    watches_any = true;
}

} // namespace oclpp::detail
