#pragma once

#include <oclpp/program/kernel.hpp>

#include <map>

namespace oclpp::cli {

struct NamedBuffer {
    Buffer<std::byte> bytes;
    ElementType type;
};

/// Binds each "NAME=VALUE" as the type that the kernel's signature gives it, and returns the buffers by name.
/// Throws UsageError, with the signature, if one is wrong, repeated or missing.
std::map<std::string, NamedBuffer> bind_arguments(const Kernel& kernel,
                                                  const std::vector<std::string>& assignments);

/// The two sides of "NAME=VALUE". Throws UsageError, naming `option`, if there is no "=".
std::pair<std::string, std::string> split_assignment(const std::string& text, std::string_view option);

} // namespace oclpp::cli
