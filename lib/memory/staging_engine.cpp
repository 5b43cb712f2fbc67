#include "memory/staging_engine.hpp"

#include "memory/host_copy.hpp"
#include "memory/pinned_block.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t chunks_per_worker = 2;
std::size_t tune(const char* name, std::size_t fallback) {
    const std::string v = environment(name);
    return v.empty() ? fallback : std::stoul(v);
}

std::size_t thread_limit(const StagingOptions& options) {
    const std::size_t cores = std::thread::hardware_concurrency();
    const std::size_t wanted =
        options.threads != 0 ? options.threads : std::clamp<std::size_t>(cores * 3 / 4, 2, 12);
    return std::min(wanted, options.memory_bytes / (chunks_per_worker * page_bytes));
}

} // namespace

struct StagingEngine::Job {
    Request request;
    cl_command_queue queue;
    std::size_t piece_bytes;
    std::size_t taken_bytes = 0;
    std::size_t unfinished_pieces = 0;
    cl_int status = CL_SUCCESS;
    std::condition_variable finished = {};
};

struct StagingEngine::Piece {
    Job* job;
    std::size_t begin;
    std::size_t length;

    [[nodiscard]] bool is_read() const { return job->request.direction == Direction::to_host; }
    [[nodiscard]] std::byte* host() const { return job->request.host.data() + begin; }
};

class StagingEngine::Worker {
public:
    explicit Worker(StagingEngine& engine) : engine_(engine) {}

    void run() {
        for (std::size_t turn = 0;; turn = (turn + 1) % chunks_per_worker) {
            retire(slots_[turn]);
            const bool idle =
                std::ranges::none_of(slots_, [](const Slot& slot) { return slot.piece.has_value(); });
            if (const std::optional<Piece> piece = engine_.take(idle)) {
                start(*piece, turn);
            } else if (idle) {
                return;
            }
        }
    }

private:
    struct Slot {
        std::optional<Piece> piece;
        /// Null if pinning failed, and the driver was given the user's memory.
        std::byte* chunk = nullptr;
        Handle<cl_event> event;
    };

    std::byte* chunk_for(const Piece& piece, std::size_t turn) {
        if (!block_ && !engine_.pinning_failed_) {
            try {
                const std::size_t bytes = chunks_per_worker * engine_.chunk_bytes_;
                block_.emplace(engine_.context_.handle.get(),
                               Handle<cl_command_queue>::retain(piece.job->queue), bytes);
                engine_.pinned_bytes_ += bytes;
            } catch (const Error&) {
                engine_.pinning_failed_ = true;
            }
        }
        return block_ ? block_->data() + (turn * engine_.chunk_bytes_) : nullptr;
    }

    void start(const Piece& piece, std::size_t turn) {
        const Request& request = piece.job->request;
        std::byte* chunk = chunk_for(piece, turn);
        std::byte* memory = chunk != nullptr ? chunk : piece.host();
        const std::size_t offset = request.offset + piece.begin;
        cl_command_queue queue = piece.job->queue;
        if (own_) {
            if (!q_) {
                q_ = make_private_queue(engine_.context_);
            }
            queue = q_.get();
        }
        cl_event event = nullptr;
        cl_int status = CL_SUCCESS;
        if (piece.is_read()) {
            status = clEnqueueReadBuffer(queue, request.buffer, CL_FALSE, offset, piece.length, memory, 0,
                                         nullptr, &event);
        } else {
            if (chunk != nullptr) {
                copy(chunk, piece.host(), piece.length, nt_ & 1);
            }
            status = clEnqueueWriteBuffer(queue, request.buffer, CL_FALSE, offset, piece.length, memory, 0,
                                          nullptr, &event);
        }
        if (status != CL_SUCCESS) {
            engine_.finish(piece, status);
            return;
        }
        clFlush(queue);
        slots_[turn] = {piece, chunk, Handle<cl_event>::adopt(event)};
    }
    static void copy(std::byte* to, const std::byte* from, std::size_t n, bool nt) {
        if (nt) {
            stream_copy(to, from, n);
        } else {
            std::copy_n(from, n, to);
        }
    }

    void retire(Slot& slot) {
        if (!slot.piece) {
            return;
        }
        const Piece piece = *std::exchange(slot.piece, std::nullopt);
        cl_event event = slot.event.get();
        if (poll_) {
            cl_int s = 1;
            while (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &s, nullptr) == 0 && s > 0) {
                std::this_thread::sleep_for(std::chrono::microseconds(poll_));
            }
        }
        const cl_int status = clWaitForEvents(1, &event);
        if (status != CL_SUCCESS) {
            clFinish(piece.job->queue);
        } else if (piece.is_read() && slot.chunk != nullptr) {
            copy(piece.host(), slot.chunk, piece.length, nt_ & 2);
        }
        slot.event = {};
        engine_.finish(piece, status);
    }

    StagingEngine& engine_;
    std::size_t nt_ = tune("T_NT", 3), own_ = tune("T_OWN", 0), poll_ = tune("T_POLL", 0);
    Handle<cl_command_queue> q_;
    std::optional<PinnedBlock> block_;
    std::array<Slot, chunks_per_worker> slots_;
};

StagingEngine::StagingEngine(const ContextState& context, const StagingOptions& options)
    : context_(context), options_(options), thread_limit_(thread_limit(options)),
      chunk_bytes_(
          std::min(tune("T_CHUNK", 2048) << 10U,
                   options.memory_bytes / (chunks_per_worker * thread_limit_) / page_bytes * page_bytes)),
      queues_(2 * context.devices.size()) {}

StagingEngine::~StagingEngine() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    work_arrived_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

cl_command_queue StagingEngine::queue_for(const Request& request) {
    auto& queue = queues_[(2 * request.device_index) + (request.direction == Direction::to_host ? 1 : 0)];
    if (!queue) {
        queue = make_private_queue(context_, request.device_index);
    }
    return queue.get();
}

void StagingEngine::transfer(const Request& request) {
    const std::size_t bytes = request.host.size();
    // Smaller transfers are cut finer, so that they too keep several workers and the link busy.
    const std::size_t even_share = bytes / (thread_limit_ * tune("T_SHARE", 2)) / page_bytes * page_bytes;
    const std::size_t piece_bytes = std::min(chunk_bytes_, std::max(even_share, tune("T_MIN", 512) << 10U));
    const std::size_t pieces = (bytes + piece_bytes - 1) / piece_bytes;

    std::unique_lock lock(mutex_);
    Job job{.request = request,
            .queue = queue_for(request),
            .piece_bytes = piece_bytes,
            .unfinished_pieces = pieces};
    try {
        while (threads_.size() < std::min(pieces, thread_limit_)) {
            threads_.emplace_back([this] { Worker(*this).run(); });
        }
    } catch (const std::system_error& error) {
        if (threads_.empty()) {
            refuse(CL_OUT_OF_HOST_MEMORY, "no thread could be started to stage a transfer: ", error.what());
        }
    }
    jobs_[static_cast<std::size_t>(request.direction)].push_back(&job);
    ++stats_.transfers;
    stats_.transferred_bytes += bytes;
    work_arrived_.notify_all();
    job.finished.wait(lock, [&] { return job.unfinished_pieces == 0; });
    check(job.status, request.direction == Direction::to_host ? "a staged read" : "a staged write");
}

std::optional<StagingEngine::Piece> StagingEngine::take(bool wait) {
    std::unique_lock lock(mutex_);
    const auto has_work = [this] { return !jobs_[0].empty() || !jobs_[1].empty(); };
    work_arrived_.wait(lock, [&] { return !wait || stopping_ || has_work(); });
    if (!has_work()) {
        return std::nullopt;
    }
    turn_ = jobs_[1 - turn_].empty() ? turn_ : 1 - turn_;
    Job* job = jobs_[turn_].front();
    const Piece piece{job, job->taken_bytes,
                      std::min(job->piece_bytes, job->request.host.size() - job->taken_bytes)};
    job->taken_bytes += piece.length;
    if (job->taken_bytes == job->request.host.size()) {
        jobs_[turn_].pop_front();
    }
    return piece;
}

void StagingEngine::finish(const Piece& piece, cl_int status) {
    const std::scoped_lock lock(mutex_);
    Job& job = *piece.job;
    job.status = job.status != CL_SUCCESS ? job.status : status;
    if (--job.unfinished_pieces == 0) {
        job.finished.notify_one();
    }
}

StagingStats StagingEngine::stats() const {
    const std::scoped_lock lock(mutex_);
    StagingStats now = stats_;
    now.threads = threads_.size();
    now.pinned_bytes = pinned_bytes_;
    return now;
}

} // namespace oclpp::detail
