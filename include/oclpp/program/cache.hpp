#pragma once

#include <oclpp/base/error.hpp>

#include <cstdint>

namespace oclpp {

/// The state of the program cache, which keeps built programs on disk between runs.
struct CacheInfo {
    /// False if `OCLPP_CACHE` is 0, or no folder could be found.
    bool enabled = false;
    /// `OCLPP_CACHE_DIR`, else "oclpp" in the user's cache folder.
    std::string folder;
    std::size_t entries = 0;
    std::uint64_t bytes = 0;
    /// `OCLPP_CACHE_MAX_MIB` in bytes. Above it, the entries unused for longest are removed.
    std::uint64_t cap_bytes = 0;
};

OCLPP_API CacheInfo program_cache_info();
/// Removes the entries, and no other files. Gives their number. Throws Error if one can't be removed.
OCLPP_API std::size_t clear_program_cache(Site site = Site::current());

} // namespace oclpp
