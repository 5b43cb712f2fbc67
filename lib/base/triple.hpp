#pragma once

#include <oclpp/base/dims.hpp>

namespace oclpp::detail {

/// A size or a position as drivers take it.
using Triple = std::array<std::size_t, 3>;

/// The first `rank` of `values`.
inline Dims first_of(const Triple& values, std::size_t rank) {
    return std::array{Dims(), Dims(values[0]), Dims(values[0], values[1]),
                      Dims(values[0], values[1], values[2])}
        .at(rank);
}

} // namespace oclpp::detail
