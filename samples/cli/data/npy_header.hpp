#pragma once

#include "data/input.hpp"

namespace oclpp::data {

struct NpyHeader {
    Scalar scalar = Scalar::u8;
    bool is_complex = false;
    /// The byte order is not the host's.
    bool swapped = false;
    bool fortran_order = false;
    Shape shape;
    /// Where the numbers start in the file.
    std::size_t data_offset = 0;
};

/// Throws DataError.
NpyHeader read_npy_header(const Input& input);
/// All that stands before the numbers.
std::string npy_header_for(Scalar scalar, const Shape& shape);

} // namespace oclpp::data
