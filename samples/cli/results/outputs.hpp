#pragma once

#include "arguments/device_array.hpp"
#include "data/file.hpp"

#include <cstdio>

namespace oclpp::cli {

/// What --out asks for.
class Outputs {
public:
    /// Throws UsageError if `place` is no known kind of file or is taken, and DataError if it can't be
    /// written.
    void add(const std::string& name, const std::string& place);

    [[nodiscard]] bool wants(const std::string& name) const;
    [[nodiscard]] bool replaces(const std::string& path) const;
    /// Standard error if numbers go to standard output.
    [[nodiscard]] std::FILE* report_stream() const;

    /// Throws UsageError if `array` can't be saved in a format that is asked for.
    void check(const DeviceArray& array) const;
    /// No file takes its place before all have been written.
    void write(const DeviceArrays& arrays) const;

private:
    struct Output {
        std::string name;
        data::FileName file;
    };
    std::vector<Output> outputs_;
};

} // namespace oclpp::cli
