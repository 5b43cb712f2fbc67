#pragma once

// Sharing memory with Vulkan. Link the Meson dependency `oclpp-vulkan`.

#include <oclpp/interop/vulkan.hpp>
#include <oclpp/oclpp.hpp>
