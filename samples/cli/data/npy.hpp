#pragma once

#include "data/input.hpp"

namespace oclpp::data {

inline constexpr std::size_t max_npy_header_bytes = 65535;
inline constexpr std::size_t max_npy_axes = 64;

/// Reads the header of a NumPy file of version 1, 2 or 3; the numbers follow as the array is read. Booleans
/// are bytes, and complex numbers are pairs along one more axis. A file in Fortran order is held in memory
/// while it is read, and no other is.
/// Throws DataError if the header is malformed or above the limits, or the file's size is not what it says.
Array read_npy(const Input& input);

/// Writes a file of version 1, in C order.
void write_npy(const Array& array, const Sink& sink);

} // namespace oclpp::data
