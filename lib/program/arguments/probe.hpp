#pragma once

#include "program/recipe.hpp"

namespace oclpp::detail {

/// It is left out of a program's list of kernels.
inline constexpr std::string_view probe_kernel = "oclpp_probe";

/// A kernel for the end of a source, through which the compiler tells the values of some expressions.
class Probe {
public:
    /// The expressions may use `declarations`, and `oclpp_out`, a global pointer. If they `are_constants`
    /// below 2^31, the kernel has them in its signature too, as the lengths of arrays, so that it seldom has
    /// to run.
    Probe(std::string_view declarations, const std::vector<std::string>& expressions, bool are_constants);

    [[nodiscard]] const std::string& text() const noexcept { return text_; }
    /// Builds a unit of a program again, with this at its end.
    [[nodiscard]] Attempt build(const ContextState& context, const Recipe& recipe, std::size_t unit) const;
    /// From a program that was built with it.
    [[nodiscard]] std::vector<cl_ulong> values(ContextState& context, cl_program program,
                                               std::size_t device_index = 0) const;

private:
    std::size_t count_;
    /// The parameters after `oclpp_out`.
    cl_uint arrays_ = 0;
    std::string text_;
};

} // namespace oclpp::detail
