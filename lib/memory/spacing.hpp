#pragma once

#include "base/triple.hpp"

#include <string_view>

namespace oclpp::detail {

/// The distances from one row of a box to the next, and from one slice to the next, in elements or pixels.
struct Spacing {
    std::size_t row = 0;
    std::size_t slice = 0;
};

/// `given`, with each 0 replaced by the tight spacing for a box of `size`. Throws Error if the box doesn't
/// fit; `prefix` starts the names of the pitches there.
Spacing resolve_spacing(const Triple& size, Spacing given, std::string_view prefix = {});

} // namespace oclpp::detail
