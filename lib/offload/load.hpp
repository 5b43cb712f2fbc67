#pragma once

#include "offload/bundle_format.hpp"

#include <oclpp/offload/bundle.hpp>

namespace oclpp::detail {

struct Loaded {
    Ref<ProgramState> program;
    offload::Form form = offload::Form::source;
};

/// Makes a program of the best form that all the context's devices take. Throws as `Bundle::kernel` does.
Loaded load_bundled(ContextState& context, const BundledProgram& bundled, bool strict);

/// After a failed build: throws Unsupported, with its log, if a device cannot compute with one of the types.
void require_types(const ContextState& context, const std::vector<std::string>& arguments,
                   const BuildError& error);

} // namespace oclpp::detail
