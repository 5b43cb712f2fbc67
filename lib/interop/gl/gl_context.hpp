#pragma once

#include "interop/gl/gl_api.hpp"

namespace oclpp::detail {

/// Whether the context was made to share with an OpenGL context, through cl_khr_gl_sharing.
bool shares_with_gl(const Context& context);

/// The paths that an object tries: the one that the context was made for, if any, and then the fastest first.
std::vector<InteropPath> gl_candidates(const Context& context, std::size_t bytes);

} // namespace oclpp::detail
