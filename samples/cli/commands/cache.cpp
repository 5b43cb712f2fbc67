#include "commands/commands.hpp"

#include <oclpp/program/cache.hpp>

#include <fmt/core.h>

namespace oclpp::cli {

void cache(const Options& options) {
    if (options.clear) {
        fmt::print("removed: {}\n", clear_program_cache({}));
    }
    const CacheInfo state = program_cache_info();
    fmt::print("folder:  {}{}\nentries: {}\nsize:    {:.1f} of {} MiB\n", state.folder,
               state.enabled ? "" : " (the cache is off)", state.entries,
               static_cast<double>(state.bytes) / 1048576, state.cap_bytes >> 20U);
}

} // namespace oclpp::cli
