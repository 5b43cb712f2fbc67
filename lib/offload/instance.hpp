#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oclpp::detail {

/// A kernel, and what its generic parameters stand for.
struct Instance {
    /// Reads "axpy<double, 16>", with any spacing. Throws Error if it is not of that form.
    static Instance parse(std::string_view text);

    std::string kernel;
    /// Names of types, and decimal integers.
    std::vector<std::string> arguments = {};
};

/// As `offload::kernel` spells it.
std::string to_string(const Instance& instance);

/// An argument as OpenCL C text.
std::string macro_value(const std::string& argument);

/// The extension that a device needs to compute with an argument's type; empty if it needs none.
std::string_view extension_for(std::string_view argument);

} // namespace oclpp::detail
