#pragma once

// Memory that Vulkan allocates, and that both OpenGL and OpenCL import. Vulkan is loaded only once both
// are known to be able to import.

#include "interop/gl/gl_names.hpp"

namespace oclpp::detail {

/// Whether both have the same UUID for their hardware; nothing if one gives none.
std::optional<bool> is_same_hardware(const CurrentGl& gl, const Device& device);

/// Throws Unsupported, with the reason, unless both can import the same memory.
void require_importing(const CurrentGl& gl, const Context& context);

struct ImportedMemory {
    /// Keeps Vulkan's allocation.
    std::shared_ptr<void> allocation;
    Handle<cl_mem> handle;
};

/// Allocates `bytes`, or with `shape` a 2D image, and makes that the storage of the OpenGL buffer or texture
/// `name`, which has none yet. It sets the functions of `driver`. Throws Error, with the reason, if it can't.
ImportedMemory import_into_both(const CurrentGl& gl, OwnedNames& owned, GLuint name, const Context& context,
                                std::size_t bytes, const ImageShape* shape, DriverAccess& driver);

} // namespace oclpp::detail
