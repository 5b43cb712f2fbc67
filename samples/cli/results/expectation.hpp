#pragma once

#include "arguments/device_array.hpp"
#include "arguments/source.hpp"

namespace oclpp::cli {

/// How a buffer or an image compares with what was expected.
struct Comparison {
    std::string name;
    /// As the command line gave it.
    std::string expected;
    std::size_t elements = 0;
    std::size_t differing = 0;
    /// Names the first element that differs, both values, and how many differ. Empty if none does.
    std::string mismatch = {};
};

/// What one --expect asks for.
class Expectation {
public:
    /// Opens `source`, which the command line spelled as `value`. Throws DataError unless it has as many
    /// elements as `array`.
    Expectation(const DeviceArray& array, const std::string& value, const Source& source);

    /// Reads both, a block at a time; so call it once. A number may be off by `tolerance`, and a float above
    /// 1 by that share of its expected value. Any NaN equals any other. Structs are compared byte by byte.
    [[nodiscard]] Comparison compare(const DeviceArrays& arrays, double tolerance) const;

private:
    std::string value_;
    DeviceArray expected_;
};

} // namespace oclpp::cli
