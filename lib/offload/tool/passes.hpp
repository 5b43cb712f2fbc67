#pragma once

#include "offload/bundle_format.hpp"
#include "offload/tool/manifest.hpp"

#include <set>

namespace oclpp::detail {

/// The instances that object files and archives of them have markers for.
Manifest metadata_pass(const std::vector<std::string>& objects);

struct DeviceSettings {
    std::vector<std::string> files;
    /// Include folders, macros and options, for all of them.
    ProgramSpec common;
    /// What to store binaries for: "all", or as `Device::select` reads it.
    std::vector<std::string> devices;
    bool spirv = false;
    /// Use no driver.
    bool source_only = false;
};

struct DeviceResult {
    std::vector<BundledProgram> programs;
    /// The paths of all the sources that were read.
    std::set<std::string> inputs;
};

DeviceResult device_pass(const Manifest& manifest, const DeviceSettings& settings);

struct HostCode {
    std::string header;
    std::string source;
};

/// `name` must be an identifier.
HostCode host_pass(std::string_view bundle, const std::string& name, bool strict);

/// A header that defines `oclpp::embedded::NAME` as `text`.
std::string embedding_header(std::string_view text, const std::string& name);

} // namespace oclpp::detail
