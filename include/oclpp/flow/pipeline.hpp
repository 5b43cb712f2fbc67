#pragma once

#include <oclpp/flow/marks.hpp>
#include <oclpp/memory/buffer.hpp>

namespace oclpp {

/// The part of the data that a pipeline's step is to work on.
struct Chunk {
    /// The pipeline's queue, which is also the default queue of the chunk's buffers.
    Queue queue;
    /// Counts the chunks from 0.
    std::size_t index = 0;
    /// The position of its first element in the whole.
    std::size_t offset = 0;
    std::size_t len = 0;
};

struct PipelineProgress {
    /// Elements that are back on the host.
    std::size_t done = 0;
    /// Unknown for a stream.
    std::optional<std::size_t> total;
};

struct PipelineOptions {
    /// Elements in a chunk. With 0, as many as make 32 MiB of the widest type, or fewer on a small device.
    std::size_t chunk_len = 0;
    /// Chunks in flight, from 1 to 64. Each has its own device buffers, so this bounds the memory.
    std::size_t depth = 4;
    /// Called after each chunk, in order, on the thread that runs the pipeline.
    Callback<void(const PipelineProgress&)> on_progress = nullptr;
};

namespace detail {

struct PipelineColumn {
    ElementType element;
    Travel way;
    /// All of it, for a range; nothing for a stream.
    std::span<const std::byte> host;
};

using PipelineStep = Callback<void(const Chunk&, std::span<const Memory>)>;

} // namespace detail

/// Runs kernels over host data in chunks, with upload, compute and download overlapped. The data may be
/// larger than the device.
///
/// The step gets a Chunk and a Buffer for each range, cut to the chunk's length, and enqueues the work
/// without waiting. All callbacks run in order on the calling thread. If one throws or a command fails, the
/// pipeline stops, waits until nothing uses the host data, and throws; finished chunks stay written.
class OCLPP_API Pipeline {
public:
    explicit Pipeline(Queue queue, PipelineOptions options = {}, Site site = Site::current());

    /// Over ranges of one length, each marked `input_only`, `output_only` or `in_out`. Blocks until done.
    template <class Step, Travel... Ways, class... Ranges>
        requires(sizeof...(Ranges) > 0)
    void run(Step step, Marked<Ways, Ranges>... ranges) const {
        const std::array columns{column<Ways>(std::span(ranges.target))...};
        run_ranges(columns, typed<typename decltype(std::span(ranges.target))::value_type...>(step));
    }

    /// Over a stream of any length. `produce(std::span<In>)` fills some of a chunk and returns how many
    /// elements, or 0 at the end. The step turns them into as many `Out`s, which `consume(std::span<const
    /// Out>)` then gets. Returns the number of elements.
    template <Element In, Element Out = In, class Produce, class Step, class Consume>
    std::size_t stream(Produce produce, Step step, Consume consume) const {
        const std::array<detail::PipelineColumn, 2> columns{
            {{element_type<In>(), Travel::input_only, {}}, {element_type<Out>(), Travel::output_only, {}}}};
        return run_stream(
            columns,
            [&](void* room, std::size_t len) -> std::size_t {
                return produce(std::span(static_cast<In*>(room), len));
            },
            typed<In, Out>(step),
            [&](const void* data, std::size_t len) {
                consume(std::span(static_cast<const Out*>(data), len));
            });
    }

private:
    template <Travel Way, class E, std::size_t Extent>
    static detail::PipelineColumn column(std::span<E, Extent> host) {
        static_assert(Way == Travel::input_only || !std::is_const_v<E>,
                      "a pipeline can't write to a const range; mark it input_only");
        return {element_type<std::remove_const_t<E>>(), Way, std::as_bytes(host)};
    }

    template <class... Ts, class Step>
    static detail::PipelineStep typed(Step& step) {
        return [&step](const Chunk& chunk, std::span<const Memory> memory) {
            [&]<std::size_t... Index>(std::index_sequence<Index...>) {
                static_assert(std::is_void_v<std::invoke_result_t<Step&, const Chunk&, const Buffer<Ts>&...>>,
                              "a pipeline's step enqueues its commands itself, and returns nothing");
                step(chunk,
                     static_cast<const Buffer<Ts>&>(detail::Internals::make<Buffer<Ts>>(memory[Index]))...);
            }(std::index_sequence_for<Ts...>());
        };
    }

    void run_ranges(std::span<const detail::PipelineColumn> columns, const detail::PipelineStep& step) const;
    [[nodiscard]] std::size_t run_stream(std::span<const detail::PipelineColumn> columns,
                                         const Callback<std::size_t(void*, std::size_t)>& produce,
                                         const detail::PipelineStep& step,
                                         const Callback<void(const void*, std::size_t)>& consume) const;

    Queue queue_;
    PipelineOptions options_;
    /// Errors point here, since a function with a parameter pack can't take a Site.
    Site site_;
};

} // namespace oclpp
