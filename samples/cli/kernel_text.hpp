#pragma once

#include "describe.hpp"

#include <set>

namespace oclpp::cli {

/// What a kernel's source shows of it that its signature doesn't, and that no driver checks.
class KernelText {
public:
    /// Shows nothing if `path` is a pipe, which has already given its text to the compiler.
    KernelText(const std::string& path, std::string_view kernel);

    /// What the `read_image` and `write_image` calls on `param` in the kernel's body see. If it has none,
    /// what all those in the file's macros and plain functions see.
    [[nodiscard]] std::set<Sampled> image_uses(std::string_view param) const;
    /// Whether its body asks for a work-item's Y or Z.
    [[nodiscard]] bool has_several_dimensions() const;

private:
    using Tokens = std::vector<std::string>;
    Tokens body_;
    Tokens outside_kernels_;
};

} // namespace oclpp::cli
