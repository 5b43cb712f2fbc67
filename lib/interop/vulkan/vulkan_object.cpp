#include "interop/vulkan/vulkan_object.hpp"

namespace oclpp::detail {

VulkanObject::VulkanObject(Ref<VulkanConnectionState> connection, const ExternalRequest& request,
                           std::string full_name, VulkanResource resource)
    : connection_(std::move(connection)), context_(checked_context(request)), resource_(std::move(resource)) {
    api = GraphicsApi::vulkan;
    name = std::move(full_name);
    candidates = {InteropPath::imported, InteropPath::copied};
    const std::scoped_lock lock(connection_->mutex);
    connection_->objects.insert(this);
}

VulkanObject::~VulkanObject() {
    const std::scoped_lock lock(connection_->mutex);
    connection_->objects.erase(this);
    if (connection_->is_closed) {
        // It was acquired when the Connection ended. What it made has gone with the device.
        made_.release(); // NOLINT(bugprone-unused-return-value)
    } else {
        is_open_ = false;
        disconnect();
    }
}

bool VulkanObject::disconnect() {
    reporting([this] {
        wait_for(acquire_);
        wait_for(release_);
    });
    if (!is_open_) {
        made_.reset();
    }
    return !is_open_;
}

void VulkanObject::check_reachable() const {
    const std::scoped_lock lock(connection_->mutex);
    if (connection_->is_closed) {
        refuse(CL_INVALID_OPERATION, name,
               " can no longer be acquired or released, since its vulkan::Connection is gone");
    }
}

void VulkanObject::check_usage(bool fetches, bool stores) const {
    const bool lacks_source = fetches && !resource_.can_be_source;
    if (lacks_source || (stores && !resource_.can_be_destination)) {
        refuse(CL_INVALID_VALUE, name, " has to be copied, and was made without VK_",
               resource_.image != VK_NULL_HANDLE ? "IMAGE" : "BUFFER", "_USAGE_TRANSFER_",
               lacks_source ? "SRC" : "DST", "_BIT; add that to its usage");
    }
}

void VulkanObject::require_importing() const {
    const VulkanDevice& device = connection_->device;
    if (importing_device(context_) !=
        std::to_array(device.instance.identity_of(device.physical).deviceUUID)) {
        throw Unsupported(cat("device '", context_.device().name(), "' is other hardware than Vulkan's"));
    }
    if (!device.has("vkGetMemoryFdKHR")) {
        throw Unsupported("the Vulkan device was made without " VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    }
}

Handle<cl_mem> VulkanObject::connect(cl_mem_flags flags) {
    const VulkanDevice& device = connection_->device;
    const bool is_image = resource_.image != VK_NULL_HANDLE;
    const bool fetches = flags != CL_MEM_WRITE_ONLY;
    if (path == InteropPath::shared) {
        throw Unsupported("no driver has a sharing extension for Vulkan; its memory is imported");
    }
    if (path != InteropPath::staged) {
        require_importing();
    }
    if (path != InteropPath::imported) {
        check_usage(fetches, flags != CL_MEM_READ_ONLY);
    } else if (!resource_.obstacle.empty()) {
        throw Unsupported(resource_.obstacle);
    }

    semaphore_ = VK_NULL_HANDLE;
    made_ = std::make_unique<OwnedVulkanHandles>(device);
    OwnedVulkanHandles::Storage intermediate;
    Handle<cl_mem> handle;
    if (path == InteropPath::imported) {
        handle = import_memory(context_, device.export_memory(resource_.memory), resource_.bytes,
                               is_image ? &resource_.shape : nullptr, driver);
    } else if (path == InteropPath::copied) {
        intermediate = made_->make_buffer(resource_.bytes, OwnedVulkanHandles::Place::exported);
        handle = import_memory(context_, device.export_memory(intermediate.memory), resource_.bytes, nullptr,
                               driver);
        driver.is_transit = is_image;
    } else {
        intermediate = made_->make_buffer(resource_.bytes, OwnedVulkanHandles::Place::host);
        void* mapped = nullptr;
        check_vulkan(
            OCLPP_VK(device, MapMemory)(device.handle, intermediate.memory, 0, VK_WHOLE_SIZE, 0, &mapped),
            "vkMapMemory");
        staging_.data = static_cast<std::byte*>(mapped);
    }
    if (handle && imports_semaphores(context_.device()) && device.has("vkGetSemaphoreFdKHR")) {
        connect_semaphore();
    }
    record(intermediate.buffer, fetches);
    return handle;
}

void VulkanObject::connect_semaphore() {
    const VulkanDevice& device = connection_->device;
    constexpr auto kind = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr, kind};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported, 0};
    semaphore_ = OCLPP_VK_MAKE(*made_, device, Semaphore, info);
    const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore_,
                                          kind};
    int number = -1;
    check_vulkan(OCLPP_VK(device, GetSemaphoreFdKHR)(device.handle, &request, &number),
                 "vkGetSemaphoreFdKHR");
    driver.wait_for_owner = [this, wait = import_semaphore(context_, Descriptor(number))](
                                cl_command_queue queue, cl_uint count, const cl_event* waits,
                                cl_event* event) {
        const cl_int status = wait(queue, count, waits, event);
        is_signalled_ = status != CL_SUCCESS;
        return status;
    };
}

void VulkanObject::record(VkBuffer intermediate, bool fetches) {
    const VulkanDevice& device = connection_->device;
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                       connection_->queue_family};
    const VkCommandBufferAllocateInfo request{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                              OCLPP_VK_MAKE(*made_, device, CommandPool, pool),
                                              VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    const auto begin = blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    for (Submission* const submission : {&acquire_, &release_}) {
        const bool acquires = submission == &acquire_;
        submission->fence = OCLPP_VK_MAKE(*made_, device, Fence,
                                          blank<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO));
        check_vulkan(OCLPP_VK(device, AllocateCommandBuffers)(device.handle, &request, &submission->commands),
                     "vkAllocateCommandBuffers");
        check_vulkan(OCLPP_VK(device, BeginCommandBuffer)(submission->commands, &begin),
                     "vkBeginCommandBuffer");
        record_handover(*connection_, submission->commands, resource_, path, intermediate, acquires,
                        intermediate != VK_NULL_HANDLE &&
                            (acquires ? fetches : resource_.can_be_destination));
        check_vulkan(OCLPP_VK(device, EndCommandBuffer)(submission->commands), "vkEndCommandBuffer");
    }
}

void VulkanObject::wait_for(Submission& submission) const {
    if (submission.is_pending) {
        const VulkanDevice& device = connection_->device;
        check_vulkan(
            OCLPP_VK(device, WaitForFences)(device.handle, 1, &submission.fence, VK_TRUE, UINT64_MAX),
            "vkWaitForFences");
        check_vulkan(OCLPP_VK(device, ResetFences)(device.handle, 1, &submission.fence), "vkResetFences");
        submission.is_pending = false;
    }
}

void VulkanObject::submit(Submission& submission, VkSubmitInfo info) {
    // This seldom blocks: the host has waited for later work since the last time.
    wait_for(submission);
    info.commandBufferCount = 1;
    info.pCommandBuffers = &submission.commands;
    check_vulkan(OCLPP_VK(connection_->device, QueueSubmit)(connection_->queue, 1, &info, submission.fence),
                 "vkQueueSubmit");
    submission.is_pending = true;
}

HostView VulkanObject::open(bool /*fetch*/) {
    const std::scoped_lock lock(connection_->mutex);
    auto info = blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    constexpr VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (semaphore_ != VK_NULL_HANDLE) {
        // A binary semaphore takes no second signal, so one that a failed acquire has left is used up first.
        info.waitSemaphoreCount = is_signalled_ ? 1 : 0;
        info.pWaitSemaphores = &semaphore_;
        info.pWaitDstStageMask = &stage;
        info.signalSemaphoreCount = 1;
        info.pSignalSemaphores = &semaphore_;
    }
    submit(acquire_, info);
    is_signalled_ = true;
    if (semaphore_ == VK_NULL_HANDLE) {
        wait_for(acquire_);
    }
    is_open_ = true;
    return staging_;
}

void VulkanObject::close(bool store) {
    const std::scoped_lock lock(connection_->mutex);
    is_open_ = false;
    // The host has waited for OpenCL's work, so this submission needs no semaphore.
    if (store || path == InteropPath::imported) {
        submit(release_, blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO));
    }
}

} // namespace oclpp::detail
