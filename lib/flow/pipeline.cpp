#include "memory/transfer/pinned_block.hpp"
#include "runtime/queue_state.hpp"

#include <oclpp/flow/pipeline.hpp>
#include <oclpp/memory/fill.hpp>
#include <oclpp/runtime/command_scope.hpp>

#include <algorithm>
#include <bit>
#include <deque>
#include <numeric>

namespace oclpp {
using namespace detail;
namespace {

constexpr std::size_t default_chunk_bytes = std::size_t{32} << 20U;
constexpr std::size_t max_depth = 64;

/// The chunks in flight. Each has a queue for its transfers, and automatic ordering ties those to the
/// kernels.
class Ring {
public:
    using HostParts = std::vector<std::span<const std::byte>>;

    Ring(const Queue& queue, const PipelineOptions& options, std::span<const PipelineColumn> columns,
         std::optional<std::size_t> total, Site site)
        : queue_(queue), options_(options), columns_(columns), progress_{0, total}, site_(site),
          chunk_len_(std::min(choose_chunk_len(), total.value_or(SIZE_MAX))) {}

    [[nodiscard]] std::size_t chunk_len() const { return chunk_len_; }
    /// Elements sent so far.
    [[nodiscard]] std::size_t sent() const { return sent_; }
    [[nodiscard]] std::size_t next_slot() const { return started_ % options_.depth; }

    /// Waits for the oldest chunks until at most `keep` are in flight, calling `done(slot, len)` for each.
    template <class Done>
    void finish_chunks(std::size_t keep, Done done) {
        for (; started_ - finished_ > keep; ++finished_) {
            const std::size_t index = finished_ % options_.depth;
            Slot& slot = slots_[index];
            for (Future<void>& part : slot.work) {
                part.get(WaitMode::driver, site_);
            }
            slot.work.clear();
            done(index, slot.len);
            progress_.done += slot.len;
            if (options_.on_progress) {
                options_.on_progress(progress_);
            }
        }
    }

    void start(const HostParts& host, std::size_t len, const PipelineStep& step) {
        if (next_slot() == slots_.size()) {
            add_slot();
        }
        Slot& slot = slots_[next_slot()];
        slot.len = len;
        std::vector<Memory> buffers = slot.buffers;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (len != chunk_len_) {
                buffers[i] = build_sub_buffer(buffers[i], columns_[i].element.size, {}, 0, len, site_);
            }
            if (columns_[i].way != Travel::output_only) {
                slot.work.push_back(
                    transfer<WriteCmd>(slot, buffers[i], Direction::to_device, host[i]).enq_async(site_));
            } else {
                // What the step leaves unwritten must not show an earlier chunk.
                constexpr std::array<std::byte, 16> zeros{};
                const std::size_t unit = std::gcd(zeros.size(), columns_[i].element.size * len);
                slot.work.push_back(
                    Internals::make<FillCmd>(make_fill(buffers[i], std::span(zeros).first(unit)))
                        .queue(slot.transfers)
                        .enq_async(site_));
            }
        }
        CommandScope scope(queue_);
        step({queue_, started_, sent_, len}, buffers);
        const Event computed = slot.work.emplace_back(scope.close(site_)).event();
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (columns_[i].way != Travel::input_only) {
                slot.work.push_back(transfer<ReadCmd>(slot, buffers[i], Direction::to_host, host[i])
                                        .ewait(computed)
                                        .enq_async(site_));
            }
        }
        ++started_;
        sent_ += len;
    }

private:
    struct Slot {
        Queue transfers;
        std::vector<Memory> buffers;
        std::size_t len = 0;
        std::vector<Future<void>> work;
    };

    [[nodiscard]] std::size_t choose_chunk_len() const {
        if (options_.chunk_len != 0) {
            return options_.chunk_len;
        }
        const Device device = queue_.device();
        const std::uint64_t fair_share = device.global_mem_bytes() / (2 * options_.depth * columns_.size());
        const std::uint64_t bytes =
            std::min({std::uint64_t{default_chunk_bytes}, device.max_alloc_bytes(), fair_share});
        const auto size = [](const PipelineColumn& column) { return column.element.size; };
        return std::max<std::size_t>(1, bytes / size(std::ranges::max(columns_, {}, size)));
    }

    void add_slot() {
        Slot& slot = slots_.emplace_back();
        slot.transfers = Queue::builder().context(queue_.context()).device(queue_.device()).build(site_);
        for (const PipelineColumn& column : columns_) {
            UntypedBuilder builder;
            builder.queue(queue_);
            builder.len(chunk_len_);
            slot.buffers.push_back(builder.build_buffer(column.element, 1, site_));
        }
    }

    template <class Cmd>
    static Cmd transfer(const Slot& slot, const Memory& buffer, Direction direction,
                        std::span<const std::byte> host) {
        return Internals::make<Cmd>(make_transfer(buffer, 1, direction, HostData::of<std::byte>(host)))
            .queue(slot.transfers);
    }

    const Queue& queue_;
    const PipelineOptions& options_;
    std::span<const PipelineColumn> columns_;
    PipelineProgress progress_;
    Site site_;
    std::size_t chunk_len_;
    std::deque<Slot> slots_;
    std::size_t started_ = 0;
    std::size_t finished_ = 0;
    std::size_t sent_ = 0;
};

std::shared_ptr<void> chunk_memory(const Queue& queue, std::size_t len, const ElementType& element) {
    return transfer_memory(queue.context(), queue.device(),
                           checked_multiply(len, element.size, "a chunk's size"),
                           std::size_t{1} << std::countr_zero(element.size));
}

} // namespace

Pipeline::Pipeline(Queue queue, PipelineOptions options, Site site)
    : queue_(std::move(queue)), options_(std::move(options)), site_(site) {
    located(site, [&] {
        state_of(queue_);
        if (options_.depth == 0 || options_.depth > max_depth) {
            refuse(CL_INVALID_VALUE, "a pipeline's depth must be from 1 to ", max_depth, ", not ",
                   options_.depth);
        }
    });
}

void Pipeline::run_ranges(std::span<const PipelineColumn> columns, const PipelineStep& step) const {
    const auto len_of = [](const PipelineColumn& column) { return column.host.size() / column.element.size; };
    const std::size_t total = len_of(columns.front());
    for (std::size_t i = 1; i < columns.size(); ++i) {
        if (len_of(columns[i]) != total) {
            throw Error(CL_INVALID_VALUE,
                        cat("a pipeline's ranges must be of one length, but the first has ",
                            counted(total, "element"), " and number ", i + 1, " has ", len_of(columns[i])),
                        site_);
        }
    }
    Ring ring(queue_, options_, columns, total, site_);
    const auto nothing = [](std::size_t, std::size_t) {};
    while (ring.sent() < total) {
        ring.finish_chunks(options_.depth - 1, nothing);
        const std::size_t len = std::min(ring.chunk_len(), total - ring.sent());
        Ring::HostParts host;
        for (const PipelineColumn& column : columns) {
            host.push_back(column.host.subspan(ring.sent() * column.element.size, len * column.element.size));
        }
        ring.start(host, len, step);
    }
    ring.finish_chunks(0, nothing);
}

std::size_t Pipeline::run_stream(std::span<const PipelineColumn> columns,
                                 const Callback<std::size_t(void*, std::size_t)>& produce,
                                 const PipelineStep& step,
                                 const Callback<void(const void*, std::size_t)>& consume) const {
    // Declared before the ring, whose destructor waits for the transfers that use it.
    std::vector<std::array<std::shared_ptr<void>, 2>> memory;
    Ring ring(queue_, options_, columns, std::nullopt, site_);
    const auto deliver = [&](std::size_t slot, std::size_t len) { consume(memory[slot][1].get(), len); };
    while (true) {
        ring.finish_chunks(options_.depth - 1, deliver);
        if (ring.next_slot() == memory.size()) {
            memory.push_back({chunk_memory(queue_, ring.chunk_len(), columns[0].element),
                              chunk_memory(queue_, ring.chunk_len(), columns[1].element)});
        }
        const auto& own = memory[ring.next_slot()];
        const std::size_t len = produce(own[0].get(), ring.chunk_len());
        if (len == 0) {
            break;
        }
        if (len > ring.chunk_len()) {
            throw Error(CL_INVALID_VALUE,
                        cat("the pipeline's producer returned ", len, " elements, but had room for ",
                            ring.chunk_len()),
                        site_);
        }
        const auto part = [&](std::size_t i) {
            return std::span(static_cast<const std::byte*>(own[i].get()), len * columns[i].element.size);
        };
        ring.start({part(0), part(1)}, len, step);
    }
    ring.finish_chunks(0, deliver);
    return ring.sent();
}

} // namespace oclpp
