// A frame on memory that Vulkan has exported, beside the same work in plain calls. The other paths stand
// beside that too.
#include "../../samples/graphics/headless_vulkan.hpp"
#include "frames.hpp"

#include <oclpp/vulkan.hpp>

using namespace oclpp;

namespace {

/// Passes a buffer, or else an image, from Vulkan's queue to OpenCL or back.
VkCommandBuffer handover(const HeadlessVulkan& vk, VkBuffer buffer, VkImage image, bool to_opencl) {
    constexpr VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    const VkAccessFlags before = to_opencl ? any : 0;
    const VkAccessFlags after = to_opencl ? 0 : any;
    const std::uint32_t from = to_opencl ? 0 : VK_QUEUE_FAMILY_EXTERNAL;
    const std::uint32_t to = to_opencl ? VK_QUEUE_FAMILY_EXTERNAL : 0;
    const VkBufferMemoryBarrier for_buffer{
        VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, nullptr, before, after, from, to, buffer, 0, VK_WHOLE_SIZE};
    const VkImageMemoryBarrier for_image{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         nullptr,
                                         before,
                                         after,
                                         VK_IMAGE_LAYOUT_GENERAL,
                                         VK_IMAGE_LAYOUT_GENERAL,
                                         from,
                                         to,
                                         image,
                                         {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const std::uint32_t images = image != VK_NULL_HANDLE ? 1 : 0;
    return vk.record([&](VkCommandBuffer commands) {
        vkCmdPipelineBarrier(commands, HeadlessVulkan::any_stage, HeadlessVulkan::any_stage, 0, 0, nullptr,
                             1 - images, &for_buffer, images, &for_image);
    });
}

/// A semaphore of Vulkan's that OpenCL has imported, as each knows it. Both are null if the drivers can't do
/// that.
std::pair<VkSemaphore, void*> shared_semaphore(HeadlessVulkan& vk, const frames::Work& work) {
    const auto export_it =
        reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(vkGetDeviceProcAddr(vk.device, "vkGetSemaphoreFdKHR"));
    if (export_it == nullptr || !work.queue.device().supports("cl_khr_external_semaphore_opaque_fd")) {
        return {};
    }
    constexpr auto kind = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr, kind};
    VkSemaphore semaphore =
        vk.make(vkCreateSemaphore, vkDestroySemaphore,
                VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported});
    const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore,
                                          kind};
    int descriptor = -1;
    must(export_it(vk.device, &request, &descriptor));
    // Its type is binary, and it comes from an opaque descriptor.
    const std::array<cl_ulong, 5> properties{0x203D, 1, 0x2055, static_cast<cl_ulong>(descriptor)};
    cl_int status = CL_SUCCESS;
    void* const imported = work.extension<void* (*)(cl_context, const cl_ulong*, cl_int*)>(
        "clCreateSemaphoreWithPropertiesKHR")(work.queue.context().handle(), properties.data(), &status);
    measure::must(status);
    return {semaphore, imported};
}

/// `memory` is only a way to the imported handle.
Callback<void()> plain_frame(HeadlessVulkan& vk, const frames::Work& work, VkBuffer buffer, VkImage image,
                             const Memory& memory, const Dims& size) {
    using Wait = cl_int (*)(cl_command_queue, cl_uint, void* const*, const cl_ulong*, cl_uint,
                            const cl_event*, cl_event*);
    return [&vk, &work, memory, size, out = handover(vk, buffer, image, true),
            back = handover(vk, buffer, image, false), semaphore = shared_semaphore(vk, work),
            wait = work.extension<Wait>("clEnqueueWaitSemaphoresKHR")] {
        const bool signals = semaphore.second != nullptr;
        const VkSubmitInfo first{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &out,
                                 .signalSemaphoreCount = signals ? 1U : 0U,
                                 .pSignalSemaphores = &semaphore.first};
        must(vkQueueSubmit(vk.queue, 1, &first, VK_NULL_HANDLE));
        signals
            ? measure::must(wait(work.raw_queue.handle(), 1, &semaphore.second, nullptr, 0, nullptr, nullptr))
            : must(vkQueueWaitIdle(vk.queue));
        work.plain_imported_frame(memory.handle(), size);
        const VkSubmitInfo second{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &back};
        must(vkQueueSubmit(vk.queue, 1, &second, VK_NULL_HANDLE));
        must(vkQueueWaitIdle(vk.queue));
    };
}

} // namespace

int main() try {
    HeadlessVulkan vk;
    const vulkan::Connection connection({vk.instance, vk.physical_device, vk.device, vk.queue});
    const frames::Work work(Context::builder().device(connection.opencl_device()).build());
    if (!work.queue.device().supports("cl_khr_external_memory_opaque_fd")) {
        std::cout << "        Vulkan: not measured, since '" << work.queue.device().name()
                  << "' imports no memory\n";
        return 0;
    }
    for (const Dims& size : frames::sizes()) {
        const auto side = static_cast<std::uint32_t>(size[0]);
        vulkan::BufferDescription buffer{.create_info = buffer_info(4 * size.len())};
        vulkan::ImageDescription image{.create_info = image_info(VK_FORMAT_R8G8B8A8_UNORM, side, side)};
        const auto compare = [&](const auto& wrap) {
            const Callback<void()> plain =
                plain_frame(vk, work, buffer.buffer, image.image, wrap(InteropPath::imported), size);
            for (const InteropPath path : {InteropPath::imported, InteropPath::copied, InteropPath::staged}) {
                const auto ours = [&, object = wrap(path)] {
                    auto held = vulkan::acquire(work.queue, object);
                    work.launch(object, size);
                    held.release();
                    must(vkQueueWaitIdle(vk.queue));
                };
                frames::compare(frames::name_of("Vulkan", size, path),
                                size == frames::sizes()[0] && path == InteropPath::imported ? 1.2 : 0, ours,
                                plain, "plain calls that import");
            }
        };
        if (size.rank() == 2) {
            std::tie(image.image, image.exported.memory) = vk.make_image(image.create_info);
            compare(
                [&](InteropPath path) { return connection.image<Rgba8Unorm>(work.queue, {}, image, path); });
        } else {
            std::tie(buffer.buffer, buffer.exported.memory) = vk.make_buffer(buffer.create_info);
            compare([&](InteropPath path) { return connection.buffer<uint>(work.queue, {}, buffer, path); });
        }
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
