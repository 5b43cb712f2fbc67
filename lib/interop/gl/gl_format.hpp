#pragma once

#include "interop/gl/gl_api.hpp"

namespace oclpp::detail {

/// An internal format of OpenGL's, as OpenCL has it and as its pixels are transferred unchanged.
struct GlFormat {
    GLint internal;
    ImageFormat format;
    GLenum layout;
    GLenum type;
};

/// Throws Unsupported, speaking of `object`, for one that OpenCL has no match for. `red_bits` tells what an
/// unsized format came to.
GlFormat gl_format(GLint internal, GLint red_bits, std::string_view object);
/// Throws Unsupported for one that OpenGL has no match for.
GlFormat gl_format(const ImageFormat& format);

} // namespace oclpp::detail
