#include "memory/transfer/staging_engine.hpp"

#include "base/sleep.hpp"
#include "runtime/schedule/driver_event.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// The length and the chunk size of each direction's ring, as they measured best on an H200. Reading gains
/// from more chunks on the link, and writing from fewer and larger.
constexpr std::array<std::pair<std::size_t, std::size_t>, 2> ring_shapes{
    {{8, 4 * mebibyte}, {4, 8 * mebibyte}}};

std::size_t default_threads() {
    return std::clamp<std::size_t>(core_count() * 3 / 4, 1, 12);
}

cl_int enqueue_part(const StagingEngine::Request& request, cl_command_queue queue, std::size_t begin,
                    std::span<std::byte> host, cl_event* event) {
    const cl_bool blocking = event == nullptr ? CL_TRUE : CL_FALSE;
    const std::size_t offset = request.offset + begin;
    return request.direction == Direction::to_host
               ? clEnqueueReadBuffer(queue, request.buffer, blocking, offset, host.size(), host.data(), 0,
                                     nullptr, event)
               : clEnqueueWriteBuffer(queue, request.buffer, blocking, offset, host.size(), host.data(), 0,
                                      nullptr, event);
}

} // namespace

/// Takes each piece through two stages, in order: a read crosses the device's link and is then copied, and a
/// write is copied first.
class StagingEngine::Transfer {
public:
    Transfer(const Request& request, cl_command_queue queue, std::deque<Chunk>& chunks, CopyThreads& copiers,
             std::size_t piece_bytes, bool past_cache)
        : request_(request), queue_(queue), chunks_(chunks), copiers_(copiers), piece_bytes_(piece_bytes),
          pieces_((request.host.size() + piece_bytes - 1) / piece_bytes), past_cache_(past_cache),
          first_(request.direction == Direction::to_host ? Stage::link : Stage::copy),
          second_(first_ == Stage::link ? Stage::copy : Stage::link) {}

    cl_int run() {
        std::size_t begun = 0;
        std::size_t halfway = 0;
        std::size_t done = 0;
        for (unsigned rounds = 0; done < pieces_;) {
            const bool has_room = begun - done < chunks_.size();
            if (halfway < begun && is_over(first_, halfway)) {
                start(second_, halfway++);
            } else if (begun < pieces_ && has_room) {
                start(first_, begun++);
            } else if (done < halfway && is_over(second_, done)) {
                ++done;
            } else if (!copiers_.help()) {
                relax(rounds);
            }
        }
        if (status_ != CL_SUCCESS) {
            clFinish(queue_);
        }
        return status_;
    }

private:
    enum class Stage : std::uint8_t { link, copy };

    Chunk& chunk_of(std::size_t piece) { return chunks_[piece % chunks_.size()]; }

    /// After a failure, the remaining pieces pass through with nothing done.
    void start(Stage stage, std::size_t piece) {
        if (status_ != CL_SUCCESS) {
            return;
        }
        Chunk& chunk = chunk_of(piece);
        const std::size_t begin = piece * piece_bytes_;
        const std::size_t bytes = std::min(piece_bytes_, request_.host.size() - begin);
        std::byte* const host = request_.host.data() + begin;
        if (stage == Stage::link) {
            cl_event event = nullptr;
            status_ = enqueue_part(request_, queue_, begin, {chunk.memory.data(), bytes}, &event);
            chunk.on_link = Handle<cl_event>::adopt(event);
            clFlush(queue_);
        } else if (request_.direction == Direction::to_host) {
            copiers_.post({host, chunk.memory.data(), bytes, past_cache_, &chunk.slices_to_copy});
        } else {
            copiers_.post({chunk.memory.data(), host, bytes, past_cache_, &chunk.slices_to_copy});
        }
    }

    bool is_over(Stage stage, std::size_t piece) {
        Chunk& chunk = chunk_of(piece);
        if (stage == Stage::copy) {
            return chunk.slices_to_copy == 0;
        }
        if (chunk.on_link) {
            const cl_int status = execution_status(chunk.on_link.get());
            if (status > CL_COMPLETE) {
                return false;
            }
            status_ = status_ != CL_SUCCESS ? status_ : status;
            chunk.on_link = {};
        }
        return true;
    }

    const Request& request_;
    cl_command_queue queue_;
    std::deque<Chunk>& chunks_;
    CopyThreads& copiers_;
    std::size_t piece_bytes_;
    std::size_t pieces_;
    bool past_cache_;
    Stage first_;
    Stage second_;
    cl_int status_ = CL_SUCCESS;
};

StagingEngine::StagingEngine(const ContextState& context, const StagingOptions& options)
    : context_(context), options_(options),
      threads_(options.threads != 0 ? options.threads : default_threads()) {
    const std::size_t pages = options.memory_bytes / rings_.size() / page_bytes;
    for (std::size_t direction = 0; direction < rings_.size(); ++direction) {
        Ring& ring = rings_[direction];
        ring.length = std::min(ring_shapes[direction].first, pages);
        ring.chunk_bytes = std::min(ring_shapes[direction].second, pages / ring.length * page_bytes);
    }
}

void StagingEngine::pin(Ring& ring, const Handle<cl_command_queue>& queue, std::size_t wanted) {
    try {
        while (ring.chunks.size() < std::min(wanted, ring.length)) {
            ring.chunks.emplace_back(context_.handle.get(), queue, ring.chunk_bytes);
            pinned_bytes_ += ring.chunk_bytes;
        }
    } catch (const Error&) {
        pinning_failed_ = true;
    }
}

void StagingEngine::transfer(const Request& request) {
    Ring& ring = rings_[static_cast<std::size_t>(request.direction)];
    const std::size_t bytes = request.host.size();
    // Smaller transfers are cut finer, so that for them too the copying overlaps the link.
    const std::size_t piece_bytes =
        std::min(ring.chunk_bytes, std::max(bytes / 8 / page_bytes * page_bytes, mebibyte));
    const std::size_t pieces = (bytes + piece_bytes - 1) / piece_bytes;
    const std::string_view name =
        request.direction == Direction::to_host ? "a staged read" : "a staged write";
    ++transfers_;
    transferred_bytes_ += bytes;

    // Begun first, so that the threads stay awake from one transfer to the next that is waiting.
    const CopyThreads::KeptAwake awake(copiers_, threads_);
    const std::scoped_lock lock(ring.mutex);
    ring.queues.resize(context_.devices.size());
    Handle<cl_command_queue>& queue = ring.queues[request.device_index];
    if (!queue) {
        queue = make_private_queue(context_, request.device_index);
    }
    pin(ring, queue, pieces);
    if (ring.chunks.empty()) {
        check(enqueue_part(request, queue.get(), 0, request.host, nullptr), name);
        return;
    }
    const bool is_long_write = request.direction == Direction::to_device && bytes >= StoreChoice::trial_bytes;
    for (Request rest = request; !rest.host.empty();) {
        const bool is_trial =
            is_long_write && !stores_.is_made() && rest.host.size() >= StoreChoice::trial_bytes;
        Request part = rest;
        part.host = is_trial ? rest.host.first(StoreChoice::trial_bytes) : rest.host;
        const auto began = std::chrono::steady_clock::now();
        check(Transfer(part, queue.get(), ring.chunks, copiers_, piece_bytes,
                       !is_long_write || stores_.goes_past_cache())
                  .run(),
              name);
        if (is_trial) {
            stores_.note_trial(std::chrono::steady_clock::now() - began);
        }
        rest.offset += part.host.size();
        rest.host = rest.host.subspan(part.host.size());
    }
}

StagingStats StagingEngine::stats() const {
    return {transfers_, transferred_bytes_, copiers_.size(), pinned_bytes_};
}

} // namespace oclpp::detail
