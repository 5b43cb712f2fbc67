#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace oclpp::cli {

/// Gives exit status 2. Any other exception gives 1.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// What the command line said; empty where it said nothing.
struct Options {
    std::string target;
    std::string device;
    std::string n;
    std::string for_each;
    std::string global;
    std::string local;
    std::string offset;
    std::string checks;
    std::string repeat;
    std::string trace;
    std::string tuning;
    std::string tolerance;
    std::string time_limit;
    std::string max_trials;
    std::string seed;
    std::string export_file;
    std::vector<std::string> tries;
    std::vector<std::string> conditions;
    std::vector<std::string> kernels;
    std::vector<std::string> args;
    std::vector<std::string> ins;
    std::vector<std::string> outs;
    std::vector<std::string> expects;
    std::vector<std::string> formats;
    std::vector<std::string> types;
    std::vector<std::string> separators;
    std::vector<std::string> decimals;
    std::vector<std::string> lines;
    std::vector<std::string> include_dirs;
    std::vector<std::string> defines;
    std::vector<std::string> build_options;
    std::vector<std::string> names;
    bool json = false;
    bool clear = false;
};

/// Whether the command line gave any of these members of Options.
template <class... Values>
bool any_given(const Values&... values) {
    return (!values.empty() || ...);
}

} // namespace oclpp::cli
