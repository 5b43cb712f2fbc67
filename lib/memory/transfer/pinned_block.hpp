#pragma once

#include "runtime/context_state.hpp"

#include <span>

namespace oclpp::detail {

/// Marks host memory as pinned while it lives, so that transfers of it are not staged.
class PinnedRange {
public:
    explicit PinnedRange(std::span<const std::byte> bytes);
    PinnedRange(const PinnedRange&) = delete;
    PinnedRange& operator=(const PinnedRange&) = delete;
    ~PinnedRange();

    static bool covers(std::span<const std::byte> bytes);

private:
    std::span<const std::byte> bytes_;
};

/// Page-locked host memory: a buffer that the driver allocates on the host, kept mapped.
class PinnedBlock {
public:
    /// Throws Error if the driver has none to give.
    PinnedBlock(cl_context context, Handle<cl_command_queue> queue, std::size_t bytes);
    PinnedBlock(const PinnedBlock&) = delete;
    PinnedBlock& operator=(const PinnedBlock&) = delete;
    ~PinnedBlock();

    [[nodiscard]] std::byte* data() const noexcept { return data_; }

private:
    Handle<cl_command_queue> queue_;
    Handle<cl_mem> buffer_;
    std::byte* data_ = nullptr;
};

/// Host memory to move to and from `device`: pinned if that helps and can be had.
OCLPP_API std::shared_ptr<void> transfer_memory(const Context& context, const Device& device,
                                                std::size_t bytes, std::size_t alignment);

} // namespace oclpp::detail
