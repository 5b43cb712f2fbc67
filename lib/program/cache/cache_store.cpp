#include "program/cache/cache_store.hpp"

#include "base/archive.hpp"
#include "base/check.hpp"
#include "base/files.hpp"

#include <oclpp/program/cache.hpp>

#include <algorithm>
#include <charconv>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace oclpp {
using namespace detail;
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".oclpp";
constexpr std::uint64_t default_cap_mib = 256;

fs::path cache_folder() {
    for (const auto& [variable, below] : {std::pair{"OCLPP_CACHE_DIR", ""},
                                          {"XDG_CACHE_HOME", "oclpp"},
                                          {"LOCALAPPDATA", "oclpp"},
                                          {"HOME", ".cache/oclpp"}}) {
        if (const std::string base = environment(variable); !base.empty()) {
            return *below == '\0' ? native(base) : native(base) / below;
        }
    }
    return {};
}

std::uint64_t cap_bytes() {
    const std::string text = environment("OCLPP_CACHE_MAX_MIB");
    std::uint32_t mib = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mib);
    return (error == std::errc() && end == text.data() + text.size() ? mib : default_cap_mib) << 20U;
}

fs::path entry_path(std::string_view key) {
    return cache_folder() / cat(checksum(key), suffix);
}

/// A binary is code that will run, so one that another user could have put there is not read.
bool is_own_file([[maybe_unused]] const fs::path& path) {
#ifdef _WIN32
    return true;
#else
    struct stat info{};
    return lstat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode) && info.st_uid == geteuid() &&
           (info.st_mode & (S_IWGRP | S_IWOTH)) == 0;
#endif
}

struct Entry {
    fs::path path;
    std::uint64_t bytes;
    fs::file_time_type used;
    /// Still being written, or left by a writer that died.
    bool partial;
};

/// It stops after `most` files.
std::vector<Entry> list_entries(std::size_t most = SIZE_MAX) {
    std::vector<Entry> entries;
    std::error_code error;
    for (fs::directory_iterator it(cache_folder(), error), end; !error && it != end && most-- != 0;
         it.increment(error)) {
        const std::string name = Path(it->path().filename()).string();
        const std::size_t digits = name.find_first_not_of("0123456789");
        const std::string_view tail = std::string_view(name).substr(std::min(digits, name.size()));
        const bool partial = tail.starts_with(cat(suffix, '.')) && tail.ends_with(".tmp");
        std::error_code gone;
        const std::uint64_t bytes = it->file_size(gone);
        if (digits != 0 && (tail == suffix || partial) && !gone) {
            entries.push_back({it->path(), bytes, it->last_write_time(gone), partial});
        }
    }
    return entries;
}

/// A small folder is pruned at each store. A large one is listed only about once for each sixteenth of the
/// cap that is stored. The new entry's checksum serves as the random number that decides when.
void prune(std::string_view entry_bytes) {
    constexpr std::size_t few = 32;
    const std::uint64_t cap = cap_bytes();
    const bool is_due = checksum(entry_bytes) % ((cap / 16) + 1) < entry_bytes.size();
    std::vector<Entry> entries = list_entries(is_due ? SIZE_MAX : few);
    std::ranges::sort(entries, std::greater(), &Entry::used);
    const auto abandoned_before = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::uint64_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.partial ? 0 : entry.bytes;
        if (entry.partial ? entry.used < abandoned_before : total > cap) {
            std::error_code ignored;
            fs::remove(entry.path, ignored);
        }
    }
}

} // namespace

bool detail::cache_enabled() {
    return environment("OCLPP_CACHE") != "0" && !cache_folder().empty();
}

std::optional<std::string> detail::read_cache_entry(std::string_view key) {
    const fs::path path = entry_path(key);
    if (!is_own_file(path)) {
        return std::nullopt;
    }
    try {
        std::string bytes = read_file(path, cap_bytes());
        std::error_code ignored;
        fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
        return bytes;
    } catch (const Error&) {
        return std::nullopt;
    }
}

void detail::write_cache_entry(std::string_view key, std::string_view bytes) {
    std::error_code ignored;
    if (fs::create_directories(cache_folder(), ignored)) {
        fs::permissions(cache_folder(), fs::perms::owner_all, ignored);
    }
    try {
        if (bytes.size() <= cap_bytes()) {
            replace_file(entry_path(key), bytes, true);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next run builds again
    }
    prune(bytes);
}

CacheInfo program_cache_info() {
    CacheInfo info{
        .enabled = cache_enabled(), .folder = Path(cache_folder()).string(), .cap_bytes = cap_bytes()};
    for (const Entry& entry : list_entries()) {
        info.entries += entry.partial ? 0 : 1;
        info.bytes += entry.bytes;
    }
    return info;
}

std::size_t clear_program_cache(Site site) {
    std::size_t removed = 0;
    for (const Entry& entry : list_entries()) {
        std::error_code error;
        removed += fs::remove(entry.path, error) && !entry.partial ? 1U : 0U;
        if (error) {
            throw Error(CL_INVALID_VALUE,
                        cat("cannot remove '", Path(entry.path).string(), "': ", error.message()), site);
        }
    }
    return removed;
}

} // namespace oclpp
