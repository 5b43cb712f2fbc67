#pragma once

#include "interop/gl/gl_api.hpp"

namespace oclpp::detail {

/// Whether the context was made to share with an OpenGL context, through cl_khr_gl_sharing.
bool shares_with_gl(const Context& context);

/// The paths that its objects try, the fastest first, unless the context was made for one.
std::vector<InteropPath> gl_candidates(const Context& context);

} // namespace oclpp::detail
