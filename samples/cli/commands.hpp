#pragma once

// The subcommands. Each throws UsageError for exit status 2, and any other exception for 1.

#include <oclpp/oclpp.hpp>

#include <stdexcept>

namespace oclpp::cli {

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// What the command line said; empty where it said nothing.
struct Options {
    std::string target;
    std::string kernel;
    std::string device;
    std::string n;
    std::string for_each;
    std::string global;
    std::string local;
    std::vector<std::string> args;
    std::vector<std::string> outs;
    std::vector<std::string> include_dirs;
    std::vector<std::string> defines;
    std::vector<std::string> names;
    bool json = false;
    bool clear = false;
};

void info(const Options& options);
void list(const Options& options);
void run_sample(const Options& options);
void run_file(const Options& options);
void check(const Options& options);
void bench(const Options& options);
void cache(const Options& options);

bool is_sample(std::string_view name);

inline Queue open_queue(const Options& options, bool profiling = false) {
    return Queue::builder()
        .context(Context::builder().device(Device::select(options.device, {})).build({}))
        .profiling(profiling)
        .build({});
}

} // namespace oclpp::cli
