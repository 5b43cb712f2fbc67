#pragma once

#include "memory/transfer/copy_threads.hpp"
#include "memory/transfer/pinned_block.hpp"
#include "memory/transfer/store_choice.hpp"

#include <oclpp/memory/staging.hpp>
#include <oclpp/memory/transfer.hpp>

namespace oclpp::detail {

/// Moves ordinary host memory at the link's rate. A driver copies such memory through pinned memory of its
/// own on one thread, which is the bottleneck. Here several threads fill or empty a ring of pinned
/// chunks while the device works on the others. Only the calling thread talks to the driver, whose locks
/// would otherwise cost more than the copying.
class StagingEngine {
public:
    struct Request {
        Direction direction;
        std::size_t device_index;
        cl_mem buffer;
        std::size_t offset;
        std::span<std::byte> host;
    };

    /// The context must be alive during each `transfer`.
    StagingEngine(const ContextState& context, const StagingOptions& options);

    /// Blocks until all is moved, or, on an Error, until nothing touches the memory any longer. A read and a
    /// write can run at once; transfers in one direction take turns.
    void transfer(const Request& request);

    [[nodiscard]] const StagingOptions& options() const noexcept { return options_; }
    [[nodiscard]] StagingStats stats() const;
    [[nodiscard]] bool pinning_failed() const noexcept { return pinning_failed_; }

private:
    struct Chunk {
        Chunk(cl_context context, const Handle<cl_command_queue>& queue, std::size_t bytes)
            : memory(context, queue, bytes) {}

        PinnedBlock memory;
        Handle<cl_event> on_link;
        std::atomic<std::size_t> slices_to_copy = 0;
    };

    /// What one direction has to itself.
    struct Ring {
        std::size_t length = 0;
        std::size_t chunk_bytes = 0;
        std::mutex mutex;
        /// For each device, made on first use.
        std::vector<Handle<cl_command_queue>> queues;
        std::deque<Chunk> chunks;
    };

    class Transfer;

    void pin(Ring& ring, const Handle<cl_command_queue>& queue, std::size_t wanted);

    const ContextState& context_;
    StagingOptions options_;
    std::size_t threads_;

    std::array<Ring, 2> rings_;
    CopyThreads copiers_;
    /// The lock of the ring for writes guards it.
    StoreChoice stores_;

    std::atomic<bool> pinning_failed_ = false;
    std::atomic<std::size_t> pinned_bytes_ = 0;
    std::atomic<std::size_t> transfers_ = 0;
    std::atomic<std::size_t> transferred_bytes_ = 0;
};

/// The context's engine if this transfer should be staged, else null.
std::shared_ptr<StagingEngine> staging_for(ContextState& context, std::size_t device_index, MemFlags flags,
                                           std::span<const std::byte> host);

} // namespace oclpp::detail
