#include "support/vulkan_device.hpp"

namespace oclpp::test {
namespace {

struct OnVulkanImages : OnVulkan {
    vulkan::ImageDescription vulkan_image(const VkImageCreateInfo& info, std::uint32_t level = 0) {
        const auto [made, memory] = vk.make_image(info);
        return {made, info, VK_IMAGE_LAYOUT_GENERAL, {memory}, level};
    }

    static VkBufferImageCopy whole(const vulkan::ImageDescription& image) {
        const auto at_level = [&](std::uint32_t size) { return std::max(1U, size >> image.level); };
        const VkExtent3D& size = image.create_info.extent;
        return {0,  0,
                0,  {VK_IMAGE_ASPECT_COLOR_BIT, image.level, 0, image.create_info.arrayLayers},
                {}, {at_level(size.width), at_level(size.height), at_level(size.depth)}};
    }

    void paint(const vulkan::ImageDescription& image, VkBuffer from) const {
        const VkBufferImageCopy region = whole(image);
        vk.run([&](VkCommandBuffer commands) {
            vkCmdCopyBufferToImage(commands, from, image.image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
        });
    }

    template <class T>
    std::vector<T> pixels(const vulkan::ImageDescription& image, std::size_t bytes) {
        const VkBufferImageCopy region = whole(image);
        return fetch<T>(bytes, [&](VkCommandBuffer commands, VkBuffer to) {
            vkCmdCopyImageToBuffer(commands, image.image, VK_IMAGE_LAYOUT_GENERAL, to, 1, &region);
        });
    }

    /// Vulkan writes the image and OpenCL reads it, and then the other way round. In between it has another
    /// layout.
    Image<> exchange(vulkan::ImageDescription description, InteropPath on) {
        description.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
        Image<> image = connection->image(queue, {}, description, on);
        CAPTURE(image);
        const Bytes before = pattern(image.size_bytes());
        const Bytes after = pattern(before.size(), 1);
        const auto [source, mapped] = vk.make_host_buffer(before.size());
        std::ranges::copy(before, mapped.begin());
        paint(description, source);
        vk.change_layout(description.image, VK_IMAGE_LAYOUT_GENERAL, description.layout);
        {
            const auto held = vulkan::acquire(queue, image);
            CHECK(image.read_vec<std::uint8_t>() == before);
            image.write(after).enq();
        }
        vk.change_layout(description.image, description.layout, VK_IMAGE_LAYOUT_GENERAL);
        CHECK(pixels<std::uint8_t>(description, after.size()) == after);
        return image;
    }
};

} // namespace

TEST_CASE_FIXTURE(OnVulkan, "the validation layer is watching") {
    if (skipped(!has(variable("VK_INSTANCE_LAYERS"), "validation"), "Vulkan's validation layer")) {
        return;
    }
    VkBuffer empty = VK_NULL_HANDLE;
    const VkBufferCreateInfo info = buffer_info(0);
    vkCreateBuffer(vk.device, &info, nullptr, &empty);
    vkDestroyBuffer(vk.device, empty, nullptr);
    CHECK(has(log.take(), "VUID-VkBufferCreateInfo-size"));
}

TEST_CASE_FIXTURE(OnVulkan, "a buffer takes the best path that it allows, and says why not a better") {
    const vulkan::BufferDescription exported = vulkan_buffer({1});
    const auto path_of = [&](const vulkan::BufferDescription& description,
                             InteropPath asked = InteropPath::automatic) {
        return connection->buffer<int>(context, {}, description, asked).interop_path();
    };
    const vulkan::BufferDescription plain{exported.buffer, exported.create_info};
    const vulkan::BufferDescription inside{
        exported.buffer, exported.create_info, {exported.exported.memory, 256}};
    CHECK(path_of(exported, InteropPath::staged) == InteropPath::staged);
    CHECK_FAILS_AS(Unsupported, path_of(exported, InteropPath::shared), "cannot be shared");
    if (can_import()) {
        CHECK(context.device() == context.platform().devices().back());
        CHECK(path_of(exported) == InteropPath::imported);
        CHECK(path_of(plain) == InteropPath::copied);
        CHECK(path_of(inside) == InteropPath::copied);
        CHECK_FAILS_AS(Unsupported, path_of(plain, InteropPath::imported), "names no exported memory");
        CHECK_FAILS_AS(Unsupported, path_of(inside, InteropPath::imported), "starts at byte 256");
    } else {
        CHECK(path_of(exported) == InteropPath::staged);
        CHECK_FAILS_AS(Unsupported, path_of(exported, InteropPath::imported), context.device().name(),
                       "has no cl_khr_external_memory_opaque_fd");
    }
    if (const Device first = context.platform().devices().front();
        can_import() && first != context.device()) {
        CHECK_FAILS_AS(Unsupported,
                       connection->buffer<int>(Context::builder().device(first).build(), {}, exported,
                                               InteropPath::imported),
                       "other hardware");
    }
}

TEST_CASE_FIXTURE(OnVulkan, "Vulkan and a chain take turns on buffers") {
    const auto input = vulkan_buffer({0, 0});
    const auto output = vulkan_buffer({0, 0});
    const auto from = wrap(input, MemFlags::read_only);
    const auto to = wrap(output, MemFlags::write_only);
    Chain frame;
    frame.then(from.vulkan_acquire())
        .then(to.vulkan_acquire())
        .then(from.copy(to))
        .then(from.vulkan_release())
        .then(to.vulkan_release());
    for (int round = 1; round <= 3; ++round) {
        write(input.buffer, {round, -round});
        frame.enq();
        CHECK(contents(output) == Ints{round, -round});
    }
}

TEST_CASE_FIXTURE(OnVulkan, "with a semaphore, an acquire follows Vulkan's work and the host doesn't wait") {
    const bool has_semaphores =
        emulates_semaphores() || vkGetDeviceProcAddr(vk.device, "vkGetSemaphoreFdKHR") != nullptr;
    if (skipped(path() == InteropPath::staged || !has_semaphores, "semaphores that OpenCL can import")) {
        return;
    }
    const auto description = vulkan_buffer({1});
    const auto data = wrap(description);
    const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                             .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphore gate = vk.make(vkCreateSemaphore, vkDestroySemaphore,
                               VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline});
    const VkSemaphoreSignalInfo open{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = gate, .value = 1};
    const VkTimelineSemaphoreSubmitInfo value{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                              .waitSemaphoreValueCount = 1,
                                              .pWaitSemaphoreValues = &open.value};
    const VkSubmitInfo wait{VK_STRUCTURE_TYPE_SUBMIT_INFO, &value, 1, &gate, &HeadlessVulkan::any_stage};
    must(vkQueueSubmit(vk.queue, 1, &wait, VK_NULL_HANDLE));
    write(description.buffer, {2});

    const auto held = vulkan::acquire(queue, data);
    auto read = data.read_vec_async();
    CHECK_FALSE(read.wait_for(50ms));
    must(vkSignalSemaphore(vk.device, &open));
    CHECK(read.get() == Ints{2});
}

TEST_CASE_FIXTURE(OnVulkan, "a failure reaches the release, and the buffer goes back as it was") {
    const auto description = vulkan_buffer({2});
    const auto data = wrap(description);
    const UserEvent failed(context);
    failed.fail("no frame");
    CHECK_FAILS(Chain()
                    .then(data.vulkan_acquire().ewait(failed))
                    .then(data.fill(9))
                    .then(data.vulkan_release())
                    .enq(),
                "no frame");
    CHECK(contents(description) == Ints{2});

    const UserEvent gate(context);
    data.vulkan_acquire().ewait(gate).enq();
    kernel("add").cmd().args(data, 1).for_each(1).queue(make_queue()).enq();
    gate.complete();
    data.vulkan_release().enq();
    CHECK(contents(description) == Ints{3});
}

TEST_CASE_FIXTURE(OnVulkanImages, "2D images go both ways, and keep their layout") {
    for (const VkFormat format : {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_UNORM,
                                  VK_FORMAT_R16G16B16A16_UINT, VK_FORMAT_R32G32B32A32_SINT}) {
        for (const auto& [width, height] : {std::pair{1U, 1U}, {37U, 3U}, {1001U, 603U}}) {
            for (const VkImageUsageFlags more :
                 {0U, VkImageUsageFlags{VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}}) {
                CAPTURE(more);
                VkImageCreateInfo info = image_info(format, width, height);
                info.usage |= more;
                CHECK(exchange(vulkan_image(info), path()).dims() == Dims(width, height));
            }
        }
    }
}

TEST_CASE_FIXTURE(OnVulkanImages, "a mip level, and images of the other kinds, are copied") {
    struct Case {
        VkImageType type;
        VkExtent3D size;
        std::uint32_t layers;
        ImageKind kind;
        Dims extent;
    };
    const InteropPath on = path() == InteropPath::imported ? InteropPath::automatic : path();
    for (const Case& each : {Case{VK_IMAGE_TYPE_2D, {12, 8, 1}, 1, ImageKind::image2d, {6, 4}},
                             Case{VK_IMAGE_TYPE_2D, {12, 8, 1}, 3, ImageKind::image2d_array, {6, 4, 3}},
                             Case{VK_IMAGE_TYPE_3D, {12, 8, 4}, 1, ImageKind::image3d, {6, 4, 2}},
                             Case{VK_IMAGE_TYPE_1D, {12, 1, 1}, 1, ImageKind::image1d, 6},
                             Case{VK_IMAGE_TYPE_1D, {12, 1, 1}, 3, ImageKind::image1d_array, {6, 3}}}) {
        VkImageCreateInfo info = image_info(VK_FORMAT_R8G8B8A8_UNORM, 1, 1);
        info.imageType = each.type;
        info.extent = each.size;
        info.arrayLayers = each.layers;
        info.mipLevels = 2;
        const Image<> image = exchange(vulkan_image(info, 1), on);
        CHECK(image.kind() == each.kind);
        CHECK(image.extent() == each.extent);
        CHECK(image.interop_path() == (path() == InteropPath::staged ? path() : InteropPath::copied));
    }
}

TEST_CASE_FIXTURE(OnVulkanImages, "a kernel sees what Vulkan has cleared an image to") {
    VkImageCreateInfo info = image_info(VK_FORMAT_R32_SINT, 640, 480);
    info.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const auto description = vulkan_image(info);
    const auto image = connection->image<R32Sint>(queue, MemFlags::read_only, description, path());
    const auto values = Buffer<int>::with_capacity(queue, image.len());
    const Kernel look = kernel_of(R"(kernel void k(read_only image2d_t from, global int* to) {
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        to[at.y * 640 + at.x] = read_imagei(from, at).x; })");
    for (const int value : {5, 0, 1}) {
        const VkClearColorValue color{.int32 = {value}};
        const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        vk.run([&](VkCommandBuffer commands) {
            vkCmdClearColorImage(commands, description.image, description.layout, &color, 1, &all);
        });
        const auto held = vulkan::acquire(queue, image);
        look.cmd().args(image, values).for_each(image.extent()).enq();
        CHECK(values.read_vec() == Ints(image.len(), value));
    }
}

TEST_CASE_FIXTURE(OnVulkanImages, "in a thousand frames, each side sees what the other wrote") {
    constexpr std::size_t len = std::size_t{64} * 64;
    const auto of_buffer = vulkan_buffer(Ints(len));
    const auto of_image = vulkan_image(image_info(VK_FORMAT_R32_SINT, 64, 64));
    const auto data = wrap(of_buffer);
    const auto image = connection->image<R32Sint>(queue, {}, of_image, path());
    const Kernel add = kernel("add");
    int wrong = 0;
    for (int frame = 0; frame < 1000; ++frame) {
        write(of_buffer.buffer, iota(len, frame));
        paint(of_image, of_buffer.buffer);
        {
            const auto held = vulkan::acquire(queue, data, image);
            wrong += data.read_vec() != iota(len, frame) || image.read_vec<int>() != iota(len, frame) ? 1 : 0;
            add.cmd().args(data, 7).for_each(len).enq();
            image.copy_from_buffer(data).enq();
        }
        wrong += contents(of_buffer) != iota(len, frame + 7) ||
                         pixels<int>(of_image, 4 * len) != iota(len, frame + 7)
                     ? 1
                     : 0;
    }
    CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(OnVulkanImages, "use out of turn, and what can't be wrapped, is refused") {
    auto description = vulkan_buffer({1, 2, 3});
    const auto data = wrap(description);
    CHECK_FAILS(data.fill(0).enq(), "fill uses the Vulkan buffer", "vulkan_acquire()");
    CHECK_FAILS(data.vulkan_release().enq(), "cannot be released");
    CHECK_FAILS(data.gl_acquire().enq(), "came from OpenGL", "the Vulkan buffer");
    CHECK_FAILS(vulkan::acquire(queue, buffer({1})), "came from Vulkan", "OpenCL's own");
    {
        const auto held = vulkan::acquire(queue, data);
        CHECK_FAILS(data.vulkan_acquire().enq(), "already acquired");
        data.create_sub_buffer({}, 0, 1).fill(7).enq();
    }
    CHECK(contents(description) == Ints{7, 2, 3});

    CHECK_FAILS(vulkan::Connection({vk.instance, vk.physical_device, vk.device}), "'queue'",
                "vulkan_test.cpp");
    CHECK_FAILS(vulkan::Connection({vk.instance, vk.physical_device, vk.device, vk.queue, 99}),
                "no queue family 99");
    CHECK_FAILS(connection->buffer<int>(queue, {}, {}), "null handle");
    CHECK_FAILS(connection->buffer<int>(queue, {}, {description.buffer}), "has no size", "create_info");
    CHECK_FAILS(connection->buffer<int2>(queue, {}, description), "12 bytes", "no whole number");
    description.create_info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    CHECK_FAILS(connection->buffer<int>(queue, {}, description, InteropPath::staged),
                "VK_BUFFER_USAGE_TRANSFER_DST_BIT");
    vulkan::acquire(queue, wrap(description, MemFlags::read_only)).release();

    const auto picture = vulkan_image(image_info(VK_FORMAT_R8_UNORM, 2, 2));
    const auto changed = [&](const Callback<void(vulkan::ImageDescription&)>& change) {
        vulkan::ImageDescription copy = picture;
        change(copy);
        return connection->image(queue, {}, copy);
    };
    CHECK_FAILS(connection->image<R32Float>(queue, {}, picture), "format is R8Unorm, not R32Float");
    CHECK_FAILS(changed([](auto& one) { one.level = 1; }), "1 mip level");
    CHECK_FAILS(changed([](auto& one) { one.layout = VK_IMAGE_LAYOUT_UNDEFINED; }), "initial layout");
    CHECK_FAILS_AS(Unsupported, changed([](auto& one) { one.create_info.samples = VK_SAMPLE_COUNT_4_BIT; }),
                   "multisampled");
    CHECK_FAILS_AS(Unsupported, changed([](auto& one) { one.create_info.format = VK_FORMAT_D32_SFLOAT; }),
                   "unsupported VkFormat 126");

    const CaughtErrors caught;
    wrap(vulkan_buffer({1})).vulkan_acquire().enq();
    CHECK(eventually([&] { return has(caught.text(), "dropped while acquired"); }));
}

TEST_CASE_FIXTURE(OnVulkan, "a buffer may outlive its connection and the device, and is then refused") {
    const auto data = wrap(vulkan_buffer({1}));
    vulkan::acquire(queue, data).release();
    connection.reset();
    vk.destroy_device();
    CHECK_FAILS(data.vulkan_acquire().enq(), "Connection is gone");
}

TEST_CASE_FIXTURE(OnVulkan, "a connection that ends while a buffer is acquired reports that") {
    const CaughtErrors caught;
    {
        const auto data = wrap(vulkan_buffer({1}));
        data.vulkan_acquire().enq();
        connection.reset();
        CHECK(has(caught.text(), "destroyed while this was acquired: the Vulkan buffer"));
    }
    CHECK(eventually([&] { return has(caught.text(), "dropped while acquired"); }));
    // What a transfer may still be using is left for the device's end, of which the validation layer
    // complains.
    vk.destroy_device();
    (void)log.take();
}

TEST_CASE_FIXTURE(OnVulkan, "no file descriptor and no memory leaks") {
    const VkBufferCreateInfo info = buffer_info(4U << 20U);
    const auto [made, memory] = vk.make_buffer(info);
    const vulkan::BufferDescription description{made, info, {memory}};
    // What stayed behind on the device is for the validation layer to report.
    check_no_leak(
        info.size,
        [&] {
            const auto data = wrap(description);
            const auto held = vulkan::acquire(queue, data);
            data.fill(1).enq();
        },
        [] { return 0.0; });
}

} // namespace oclpp::test
