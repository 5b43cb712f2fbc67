#pragma once

#include "data/scalars.hpp"

#include <oclpp/base/dims.hpp>
#include <oclpp/base/element.hpp>

#include <vector>

namespace oclpp::cli {

// Parsers throw UsageError, naming `what`.

/// "1000" or "2^20".
std::size_t parse_count(std::string_view text, std::string_view what);
/// "640,480" or "640x480".
Dims parse_dims(std::string_view text, std::string_view what);
/// A scalar, or a vector as its components with commas between, or as one number for all.
std::vector<std::byte> parse_value(std::string_view text, const ElementType& type, std::string_view what);
/// The same for a type that is known at compile time.
template <class T>
T parse_as(std::string_view text, std::string_view what) {
    return data::load<T>(parse_value(text, element_type<T>(), what).data());
}

/// The two sides of "NAME=VALUE".
std::pair<std::string, std::string> split_assignment(const std::string& text, std::string_view option);

} // namespace oclpp::cli
