#include "base/check.hpp"

#include <oclpp/base/dims.hpp>

#include <ostream>

namespace oclpp {

std::size_t Dims::len() const {
    const auto [x, y, z] = padded(1);
    if (rank_ == 0 || x == 0 || y == 0 || z == 0) {
        return 0;
    }
    constexpr std::string_view what = "the product of the dimensions";
    return detail::checked_multiply(detail::checked_multiply(x, y, what), z, what);
}

void Dims::refuse_negative(long long size) {
    detail::refuse(CL_INVALID_VALUE, "a dimension cannot be negative, but one is ", size);
}

void Dims::refuse_axis(std::size_t axis) const {
    detail::refuse(CL_INVALID_VALUE, "these Dims have ", detail::counted(rank_, "dimension"), ", so no axis ",
                   axis);
}

std::string to_string(const Dims& dims) {
    std::string text;
    for (std::size_t axis = 0; axis < dims.rank(); ++axis) {
        text += detail::cat(axis == 0 ? "" : "x", dims[axis]);
    }
    return text.empty() ? "none" : text;
}

std::ostream& operator<<(std::ostream& out, const Dims& dims) {
    return out << to_string(dims);
}

} // namespace oclpp
