#pragma once

#include <oclpp/memory/sampler.hpp>

namespace oclpp::cli {

/// Makes a sampler from words with commas between, such as "linear,normalized,repeat". Throws UsageError,
/// naming `what`.
Sampler parse_sampler(const Context& context, std::string_view text, std::string_view what);

} // namespace oclpp::cli
