#pragma once

// Sharing memory with OpenGL. Link the Meson dependency `oclpp-gl`.

#include <oclpp/interop/gl.hpp>
#include <oclpp/oclpp.hpp>
