#pragma once

#include <oclpp/tuner.hpp>

namespace oclpp::cli {

/// Computes a formula over integers and a choice's names, such as "2^20 / UNROLL" or "A * B <= 256". It has
/// ^ for a power, * / % + -, one comparison, and brackets. Throws UsageError, naming `what`, if it is
/// malformed, and Error if it divides by zero or overflows.
std::int64_t evaluate(std::string_view formula, const Choice& choice, std::string_view what);

/// Whether `name` stands in `text` as a whole word.
bool mentions(std::string_view text, std::string_view name);

} // namespace oclpp::cli
