#pragma once

#include <vulkan/vulkan.h>

namespace oclpp::test {

/// Like vkGetInstanceProcAddr, but with an emulation of VK_KHR_external_semaphore_fd, which lavapipe lacks.
/// The descriptor of a semaphore is an eventfd that counts its signals.
PFN_vkVoidFunction with_emulated_semaphores(VkInstance instance, const char* name);

} // namespace oclpp::test
