#pragma once

#include "algorithms/input.hpp"
#include "checks.hpp"
#include "kept_kernels.hpp"

#include <oclpp/program/arg_set.hpp>

#include <forward_list>

namespace oclpp::detail {

/// One call of an algorithm on its expressions.
class AlgorithmCall {
public:
    /// Throws Unsupported if they need doubles and the device has none.
    AlgorithmCall(KeptKernels& kernels, std::string_view name, std::initializer_list<const Term*> terms,
                  Site at);

    /// The length that the `each` operands share. Throws Error if they share none.
    [[nodiscard]] std::size_t len() const;
    /// For an output that is written position by position. Throws Error unless all `each` operands have its
    /// length, and no operand overlaps it but by being it.
    void writes_in_step(const Column& output, std::string_view name) const;
    /// For one that is written anywhere. An `each` operand that is the output is read from a copy.
    void writes_anywhere(const Column& output, std::string_view name);

    /// A program of the expression's code, `defines`, and the kernels of `source`. T is the expression's
    /// type.
    [[nodiscard]] ProgramBuilder program(const std::string& defines, std::string_view source) const;
    /// What INPUT_PARAMETERS take.
    [[nodiscard]] ArgSet arguments() const;
    /// All the steps: `own`, and what the copies and the checks of indices need around them.
    [[nodiscard]] Chain steps(Chain own) const;

    KeptKernels& kept;
    const Site site;
    const kernels::ArgumentChecks check;
    KernelInput input;

private:
    [[nodiscard]] bool is_output(const KernelInput::Source& source, const Column& output,
                                 std::string_view name) const;

    std::string_view name_;
    Chain before_;
    std::forward_list<Unchecked<Buffer<std::byte>>> copies_;
    /// Empty unless an index is checked.
    Buffer<ulong> fault_;
};

/// New memory for the steps of one call.
[[nodiscard]] Column temporary(const KeptKernels& kept, const ElementType& type, std::size_t len, Site site);

// The steps of the algorithms that the ready kernels use too. The caller has checked the operands.

/// Leaves the result at the start of `result`.
Chain fold_steps(KeptKernels& kept, std::string_view name, Fold kind, const Term& value,
                 const Buffer<std::byte>& result, Site site);
Chain scan_steps(KeptKernels& kept, const Column& y, const Term& value, const Combination& how,
                 bool is_exclusive, Site site);
/// `values` may have an empty handle.
Chain sort_steps(KeptKernels& kept, const Column& keys, const Column& values, kernels::Order order,
                 Site site);

} // namespace oclpp::detail
