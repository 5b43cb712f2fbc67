#pragma once

#include "data/array.hpp"

namespace oclpp::data {

/// The same numbers as another type. A float may be rounded, but not to zero or infinity, and an integer must
/// stay as it is: reading throws DataError, with both types, at the first number that would change more.
/// A picture's numbers become floats from 0 to 1.
Array converted(Array array, Scalar to);

/// Stores `value` as a half, and returns false if that is more than rounding.
bool narrow_to_half(double value, half& result);

} // namespace oclpp::data
