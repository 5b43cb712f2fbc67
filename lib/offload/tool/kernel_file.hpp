#pragma once

#include "offload/instance.hpp"
#include "program/source/source.hpp"

#include <set>

namespace oclpp::detail {

/// Throws Error, saying that the file cannot be `use`, if a compiler might read more than `source` has.
void require_whole(const Source& source, const std::string& path, std::string_view use);

/// A `.cl` file, as far as it can be understood with no compiler.
class KernelFile {
public:
    /// Throws Error if it can't be read, or its `#pragma oclpp` is wrong.
    KernelFile(std::string file, ProgramSpec common);

    /// With its parameters defined as `arguments`. Unless `portable`, logs give the files' paths.
    [[nodiscard]] Source source(const std::vector<std::string>& arguments, bool portable) const;
    /// "axpy.cl has generic(T, TILE)"
    [[nodiscard]] std::string description() const;

    std::string path;
    /// Empty for a plain file.
    std::vector<std::string> parameters;
    /// The kernels that it and its includes may have, but for those whose names depend on a parameter.
    std::set<std::string> kernels;
    /// All the words in its code.
    std::set<std::string, std::less<>> words;
    std::vector<std::string> inputs;

private:
    ProgramSpec common_;
};

} // namespace oclpp::detail
