#pragma once

#include "program/source/lexer.hpp"

#include <cstdint>
#include <optional>

namespace oclpp::detail {

/// The value of an expression of integers, by the rules of `#if`. A name counts as unknown. Nothing if the
/// value depends on one, or the expression is malformed.
std::optional<std::uint64_t> constant_value(TokenSpan expression);

} // namespace oclpp::detail
