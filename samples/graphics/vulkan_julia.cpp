// A kernel draws a Julia set in a Vulkan image. Vulkan halves it, which smooths the edges, and that goes to a
// PNG. Usage: vulkan_julia [FILE.png]
#include "headless_vulkan.hpp"
#include "save_png.hpp"

#include <oclpp/vulkan.hpp>

#include <iostream>

using namespace oclpp;

constexpr const char* source = R"(kernel void julia(write_only image2d_t picture) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 z = (convert_float2(at) + 0.5f) / get_image_width(picture) * 3.2f - 1.6f;
    int turns = 0;
    for (; turns < 200 && dot(z, z) < 4; ++turns) {
        z = (float2)(z.x * z.x - z.y * z.y - 0.8f, 2 * z.x * z.y + 0.156f);
    }
    write_imagef(picture, at, (float4)(turns / 200.0f, turns / 100.0f, turns / 30.0f, 1));
})";

int main(int argc, char** argv) try {
    const char* file = argc > 1 ? argv[1] : "julia.png";
    constexpr int side = 512;
    HeadlessVulkan vk;
    const VkImageCreateInfo info = image_info(VK_FORMAT_R8G8B8A8_UNORM, 2 * side, 2 * side);
    const auto [large, memory] = vk.make_image(info);

    const vulkan::Connection connection({vk.instance, vk.physical_device, vk.device, vk.queue});
    const auto pq =
        ProQue::builder().device(connection.opencl_device()).src(source).dims({2 * side, 2 * side}).build();
    const auto picture = connection.image<Rgba8Unorm>(
        pq.queue(), MemFlags::write_only, {.image = large, .create_info = info, .exported = {memory}});
    {
        const auto held = vulkan::acquire(pq.queue(), picture);
        pq.kernel_builder("julia").args(picture).build().cmd().enq();
    } // released: whatever Vulkan is given from here on sees the picture

    VkImage small = vk.make_image(image_info(VK_FORMAT_R8G8B8A8_UNORM, side, side)).first;
    const auto [on_host, pixels] = vk.make_host_buffer(std::size_t{4} * side * side);
    constexpr VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    const VkImageBlit halve{color, {{}, {2 * side, 2 * side, 1}}, color, {{}, {side, side, 1}}};
    const VkBufferImageCopy all{0, 0, 0, color, {}, {side, side, 1}};
    vk.run([&](VkCommandBuffer to) {
        vkCmdBlitImage(to, large, layout, small, layout, 1, &halve, VK_FILTER_LINEAR);
    });
    vk.run([&](VkCommandBuffer to) { vkCmdCopyImageToBuffer(to, small, layout, on_host, 1, &all); });
    must(vkQueueWaitIdle(vk.queue));
    save_png(file, pixels, side);
    std::cout << "wrote " << file << ", on the " << picture.interop_path() << " path\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
