#pragma once

// The words of --in and --out, matched with a sample's names.

#include "measure/sample.hpp"

namespace oclpp::cli {

/// Names with their values, in the order given.
using Assignments = std::vector<std::pair<std::string, std::string>>;

std::vector<std::string> input_names(const measure::Sample& sample);
/// The names include "picture" for a sample that draws one.
std::vector<std::string> output_names(const measure::Sample& sample);

/// Each of `words` is "NAME=VALUE", or a VALUE for the first of `names` that is free. A PNG file is for
/// "picture" if that is free. Throws UsageError, naming `option`, for an unknown name or a value too many.
Assignments assigned(const std::vector<std::string>& words, const std::vector<std::string>& names,
                     std::string_view option);

} // namespace oclpp::cli
