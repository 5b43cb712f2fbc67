#pragma once

#include "algorithms/input.hpp"
#include "checks.hpp"

#include <oclpp/flow/stream.hpp>
#include <oclpp/kernels/radix_sort.hpp>
#include <oclpp/program/arg_set.hpp>

#include <mutex>
#include <optional>

namespace oclpp::detail {

/// Which kernels of algorithms.cl to build, and how.
struct KernelVariant {
    /// The values of FAMILY.
    enum Family : std::uint8_t {
        assign_singles,
        assign_packs,
        reduce_cpu,
        reduce_gpu,
        scan_cpu,
        scan_gpu,
        scan_nvidia
    };

    Family family;
    /// Lines that follow the input's, and those for T, which is its type.
    std::string defines = {};
};

/// A variant's kernels, in the order in which they run; the last may be missing.
struct BuiltVariant {
    Kernel first;
    Kernel second;
    kernels::Tuning tuning;
};

/// What the copies of one Algorithms share.
class AlgorithmKernels {
public:
    AlgorithmKernels(const Queue& on, kernels::Tuning wanted, Site site);

    /// `describe` gives the variant for a tuning; `key` must differ wherever that does. The tuning is
    /// `preferred`, unless the device has no room for that.
    const BuiltVariant& get(const std::string& key, const KernelInput& input, kernels::Tuning preferred,
                            const Callback<KernelVariant(kernels::Tuning)>& describe, Site site);
    const kernels::RadixSort& radix_sort(Site site);
    /// For host functions, since `queue` may be out of order.
    const Stream& stream();
    /// New memory for the steps of one call.
    [[nodiscard]] Column temporary(const ElementType& type, std::size_t len, Site site) const;

    const Queue queue;
    const kernels::Tuning asked;
    const kernels::Tuning tuning;
    const BufferPool scratch;

private:
    [[nodiscard]] BuiltVariant build(const KernelInput& input, const KernelVariant& variant, Site site) const;

    std::mutex mutex_;
    std::unordered_map<std::string, BuiltVariant> built_;
    std::optional<kernels::RadixSort> radix_sort_;
    Stream stream_;
};

/// One call of an algorithm on its expressions.
class AlgorithmCall {
public:
    /// Throws Unsupported if they need doubles and the device has none.
    AlgorithmCall(AlgorithmKernels& kernels, std::string_view name, std::initializer_list<const Term*> terms,
                  Site site);

    /// The length that the `each` operands share. Throws Error if they share none.
    [[nodiscard]] std::size_t len() const;
    /// For an output that is written position by position. Throws Error unless all `each` operands have its
    /// length, and no operand overlaps it but by being it.
    void writes_in_step(const Column& output, std::string_view name) const;
    /// For one that is written anywhere. An `each` operand that is the output is read from a copy.
    void writes_anywhere(const Column& output, std::string_view name);

    /// What INPUT_PARAMETERS take.
    [[nodiscard]] ArgSet arguments() const;
    /// All the steps: `own`, and what the copies and the checks of indices need around them.
    [[nodiscard]] Chain steps(Chain own) const;

    const kernels::Checks check;
    KernelInput input;

private:
    [[nodiscard]] bool is_output(const KernelInput::Source& source, const Column& output,
                                 std::string_view name) const;

    AlgorithmKernels& kernels_;
    std::string_view name_;
    Site site_;
    Chain before_;
    /// Empty unless an index is checked.
    Buffer<ulong> fault_;
};

/// "#define NAME VALUE", as a line.
std::string define_line(std::string_view name, const std::string& value);
std::string define_line(std::string_view name, std::size_t value);

} // namespace oclpp::detail
