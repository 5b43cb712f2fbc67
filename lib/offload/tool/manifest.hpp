#pragma once

// The text that the metadata pass hands to the device pass, as docs/offload.md describes it.

#include "offload/instance.hpp"

#include <map>

namespace oclpp::detail {

inline constexpr std::size_t manifest_limit = std::size_t{16} << 20U;

/// Instances by their names.
using Manifest = std::map<std::string, Instance>;

std::string write_manifest(const Manifest& manifest);
/// Throws Error, with `name` and the line, if the text is no manifest or of a later format version.
Manifest read_manifest(std::string_view bytes, const std::string& name);

} // namespace oclpp::detail
