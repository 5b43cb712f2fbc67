#include "runtime/schedule/queue_core.hpp"

#include "runtime/schedule/node.hpp"

namespace oclpp::detail {
namespace {

constinit std::atomic<std::uint64_t> queues_made = 0;

/// A queue takes this many generations at a time, so that threads don't meet at one counter.
constexpr std::uint64_t generations_in_block = 1U << 16U;
constinit std::atomic<std::uint64_t> generations_taken = 0;

} // namespace

QueueCore::QueueCore(Handle<cl_command_queue> raw, cl_command_queue_properties properties)
    : handle(std::move(raw)), in_order((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0),
      profiling((properties & CL_QUEUE_PROFILING_ENABLE) != 0), id(++queues_made),
      takes_direct_commands(in_order) {}

QueueCore::~QueueCore() = default;

void QueueCore::note_done(std::uint64_t position) noexcept {
    std::uint64_t known = done_position.load(std::memory_order_relaxed);
    while (known < position && !done_position.compare_exchange_weak(known, position)) {
    }
}

std::uint64_t QueueCore::begin_direct_command() noexcept {
    if (!takes_direct_commands.load(std::memory_order_acquire)) {
        return 0;
    }
    std::uint64_t current = generation.load(std::memory_order_acquire);
    if (current == 0) {
        if (last_generation_ % generations_in_block == 0) {
            last_generation_ = generations_taken.fetch_add(generations_in_block);
        }
        current = ++last_generation_;
        generation.store(current, std::memory_order_release);
    }
    // This comes second, so whoever reads the position and then ends the run ends this command's run too.
    last_position.store(last_position.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    return current;
}

} // namespace oclpp::detail
