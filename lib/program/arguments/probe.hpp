#pragma once

#include "program/recipe.hpp"

namespace oclpp::detail {

/// A unit of a program, built again with a kernel at its end that gives the values of constant expressions.
class Probe {
public:
    /// The expressions may use `declarations`, and `oclpp_out`, a global pointer.
    Probe(ContextState& context, const Recipe& recipe, std::size_t unit, std::string_view declarations,
          const std::vector<std::string>& expressions);

    [[nodiscard]] const Attempt& built() const noexcept { return built_; }
    /// Runs it, which needs it to have built.
    [[nodiscard]] std::vector<cl_ulong> values(std::size_t device_index = 0) const;

private:
    ContextState& context_;
    std::size_t count_;
    Attempt built_;
};

/// Whether a unit's code seems to define the function `name`: its parameters are not followed by a semicolon.
bool defines(const Unit& unit, std::string_view name);

} // namespace oclpp::detail
