#pragma once

// Sharing memory with Direct3D 11. Link the Meson dependency `oclpp-d3d11`.

#include <oclpp/interop/d3d11.hpp>
#include <oclpp/oclpp.hpp>
