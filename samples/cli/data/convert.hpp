#pragma once

#include "data/array.hpp"
#include "data/scalars.hpp"

namespace oclpp::data {

/// The same numbers as another type. A float may be rounded, but not to zero or infinity, and an integer must
/// stay as it is: reading throws DataError, with both types, at the first number that would change more.
/// A picture's numbers become floats from 0 to 1.
Array converted(Array array, Scalar to);

/// An array of doubles, with `change(number)` in the place of each number.
template <class Change>
Array transformed(Array doubles, Change change) {
    doubles.read = in_blocks(doubles.size_bytes(), sizeof(double),
                             [read = std::move(doubles.read), change](std::size_t, std::span<std::byte> out) {
                                 read(out);
                                 for (std::size_t i = 0; i < out.size() / sizeof(double); ++i) {
                                     store<double>(change(load<double>(out.data(), i)), out.data(), i);
                                 }
                             });
    return doubles;
}

/// Stores `value` as a half, and returns false if that is more than rounding.
bool narrow_to_half(double value, half& result);

} // namespace oclpp::data
