#pragma once

#include "program/source/source.hpp"

#include <filesystem>

namespace oclpp::detail {

/// clang and llvm-spirv, of one LLVM release.
class SpirvTools {
public:
    /// The newest pair in PATH.
    static std::optional<SpirvTools> find();

    /// Throws Error if either fails. Their own messages go to standard error.
    [[nodiscard]] std::string compile(const Source& source, const std::vector<std::string>& extensions) const;

private:
    std::filesystem::path clang_;
    std::filesystem::path translator_;
};

} // namespace oclpp::detail
