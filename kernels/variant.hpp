#pragma once

// The ready kernels are built when a program runs, with macros that depend on the device and on the call.

#include "launch.hpp"

#include <oclpp/tuner.hpp>

namespace oclpp::detail {

/// A program, and the names of up to three of its kernels.
struct VariantSource {
    ProgramBuilder program;
    std::array<std::string_view, 3> names;
    /// The values of those macros that a tuner may have chosen.
    Choice sizes = {};
};

/// Those kernels, built.
struct Variant {
    [[nodiscard]] KernelCmd in_groups(std::size_t which, std::size_t groups) const {
        return kernels::in_groups(built.at(which), groups, tuning);
    }

    std::array<Kernel, 3> built;
    kernels::Tuning tuning = kernels::Tuning::cpu;
    Choice sizes;
};

using DescribeVariant = Callback<VariantSource(kernels::Tuning)>;

/// A device that has large groups may lack the registers or the local memory for a certain kernel in them.
/// Then this steps down to a plainer tuning if `asked` is `automatic`, and else throws Unsupported.
Variant build_variant(const Queue& queue, kernels::Tuning asked, const DescribeVariant& describe, Site site);

/// For kernels that are the same in every tuning.
std::array<Kernel, 3> build_kernels(const Queue& queue, VariantSource source, Site site);

/// "#define NAME VALUE", as a line.
std::string define_line(std::string_view name, const std::string& value);
std::string define_line(std::string_view name, std::size_t value);

} // namespace oclpp::detail
