#pragma once

#include <oclpp/base/dims.hpp>
#include <oclpp/base/element.hpp>

#include <span>
#include <vector>

namespace oclpp::cli {

// Parsers throw UsageError, naming `what`.

/// "1000" or "2^20".
std::size_t parse_count(std::string_view text, std::string_view what);
/// "640,480".
Dims parse_dims(std::string_view text, std::string_view what);
/// A scalar, or a vector as its components with commas between, or as one number for all.
std::vector<std::byte> parse_value(std::string_view text, const ElementType& type, std::string_view what);

/// 0, 1, 2, ... through the components of `len` elements.
std::vector<std::byte> counting_values(const ElementType& type, std::size_t len);
/// Floats in [0, 1), and integers over their whole range. The same for each `seed`.
std::vector<std::byte> random_values(const ElementType& type, std::size_t len, unsigned seed);

/// An element a line, with spaces between components. Floats read back exactly.
void print_values(std::span<const std::byte> bytes, const ElementType& type);

} // namespace oclpp::cli
