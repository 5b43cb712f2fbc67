#pragma once

#include "runtime/context_state.hpp"

#include <oclpp/memory/staging.hpp>
#include <oclpp/memory/transfer.hpp>

#include <condition_variable>
#include <deque>
#include <thread>

namespace oclpp::detail {

/// Moves ordinary host memory at the link's rate. A driver copies such memory through pinned memory of its
/// own, on one thread, which is the bottleneck. Here each of several workers has two pinned chunks, and
/// copies to or from one while the device works on the other.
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
    StagingEngine(const StagingEngine&) = delete;
    StagingEngine& operator=(const StagingEngine&) = delete;
    ~StagingEngine();

    /// Blocks until all is moved, or, on an Error, until nothing touches the memory any longer. Transfers
    /// from several threads share the workers.
    void transfer(const Request& request);

    [[nodiscard]] const StagingOptions& options() const noexcept { return options_; }
    [[nodiscard]] StagingStats stats() const;
    [[nodiscard]] bool pinning_failed() const noexcept { return pinning_failed_; }

private:
    struct Job;
    struct Piece;
    class Worker;

    /// The next piece of any job. Without `wait`, or once stopping, there may be none.
    std::optional<Piece> take(bool wait);
    void finish(const Piece& piece, cl_int status);
    cl_command_queue queue_for(const Request& request);

    const ContextState& context_;
    StagingOptions options_;
    std::size_t thread_limit_;
    std::size_t chunk_bytes_;
    std::atomic<bool> pinning_failed_ = false;
    std::atomic<std::size_t> pinned_bytes_ = 0;

    mutable std::mutex mutex_;
    std::condition_variable work_arrived_;
    /// Jobs with pieces that nobody has taken, by direction. The directions take turns.
    std::array<std::deque<Job*>, 2> jobs_;
    std::size_t turn_ = 0;
    /// Two for each device, one for each direction, so that both can be busy at once.
    std::vector<Handle<cl_command_queue>> queues_;
    std::vector<std::thread> threads_;
    StagingStats stats_;
    bool stopping_ = false;
};

/// The context's engine if this transfer should be staged, else null.
std::shared_ptr<StagingEngine> staging_for(ContextState& context, std::size_t device_index, MemFlags flags,
                                           std::span<const std::byte> host);

} // namespace oclpp::detail
