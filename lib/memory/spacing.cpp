#include "memory/spacing.hpp"

#include "base/check.hpp"

namespace oclpp::detail {

Spacing resolve_spacing(const Triple& size, Spacing given, std::string_view prefix) {
    const std::size_t row = given.row != 0 ? given.row : size[0];
    if (row < size[0]) {
        refuse(CL_INVALID_VALUE, prefix, "row_pitch ", row, " is less than the width of ", size[0]);
    }
    const std::size_t tight_slice = checked_multiply(row, size[1], "the pitch");
    const std::size_t slice = given.slice != 0 ? given.slice : tight_slice;
    if (slice < tight_slice || (row != 0 && slice % row != 0)) {
        refuse(CL_INVALID_VALUE, prefix, "slice_pitch ", slice, " must be a multiple of the row pitch ", row,
               " and hold ", counted(size[1], "row"));
    }
    return {row, slice};
}

} // namespace oclpp::detail
