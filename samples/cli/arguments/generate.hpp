#pragma once

// The data of iota:N and random:N, which is the same in every run.

#include "data/array.hpp"

namespace oclpp::cli {

/// 0, 1, 2, ...
data::Array counting_array(Scalar scalar, data::Shape shape);
/// Floats in [0, 1), and integers over their whole range.
data::Array random_array(Scalar scalar, data::Shape shape, unsigned seed);

} // namespace oclpp::cli
