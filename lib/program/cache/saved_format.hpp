#pragma once

// Saved binaries and cache entries, in the format that docs/programs.md describes.

#include "base/archive.hpp"
#include "program/program_state.hpp"

namespace oclpp::detail {

struct SavedProgram {
    struct Binary {
        /// From `device_identity`.
        std::string device;
        std::string bytes;
    };

    /// Empty outside the cache.
    std::string key;
    ProgramFacts facts = {};
    std::vector<Binary> binaries = {};
};

std::string write_saved(const SavedProgram& program);
/// Throws Error, naming the cause, if the bytes are damaged or of a later format version.
SavedProgram read_saved(std::string_view bytes);

/// Their number, then each, as saved programs and offload bundles hold them.
void write_signatures(ArchiveWriter& out, const std::vector<Signature>& kernels);
std::vector<Signature> read_signatures(ArchiveReader& in);

} // namespace oclpp::detail
