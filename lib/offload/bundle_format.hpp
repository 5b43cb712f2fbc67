#pragma once

// A bundle's contents, in the format that docs/offload.md describes.

#include "offload/instance.hpp"
#include "program/program_state.hpp"

namespace oclpp::detail {

inline constexpr std::size_t bundle_limit = std::size_t{1} << 30U;

/// One kernel file with one set of arguments.
struct BundledProgram {
    [[nodiscard]] Instance instance(const std::string& kernel) const { return {kernel, arguments}; }
    /// Null if its checks were left to run time.
    [[nodiscard]] const Signature* signature(std::string_view kernel) const;

    std::vector<std::string> arguments;
    /// The names of the kernels that the bundle offers.
    std::vector<std::string> kernels = {};
    std::shared_ptr<const Source> source = nullptr;
    /// Of all its kernels, if a driver has built it.
    std::vector<Signature> signatures = {};
    /// Empty if there is none.
    std::string spirv = {};
    /// What `save_program` gave, one for each platform.
    std::vector<std::string> binaries = {};
};

std::string write_bundle(const std::vector<BundledProgram>& programs);
/// Throws Error, naming the cause, if the bytes are damaged or of a later format version.
std::vector<BundledProgram> read_bundle(std::string_view bytes);

} // namespace oclpp::detail
