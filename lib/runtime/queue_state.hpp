#pragma once

#include "runtime/schedule/queue_core.hpp"

namespace oclpp::detail {

/// What the copies of a Queue share. When the last is dropped, the queue is closed.
struct QueueState final : Shared {
    static constexpr cl_int invalid_status = CL_INVALID_COMMAND_QUEUE;
    static constexpr std::string_view type_name = "Queue";

    explicit QueueState(Handle<cl_command_queue> raw);
    ~QueueState() override;

    [[nodiscard]] const Ref<ContextState>& context() const noexcept { return core->context; }
    [[nodiscard]] std::size_t device_index() const noexcept { return core->device_index; }
    [[nodiscard]] const DeviceFacts& device() const { return core->device(); }

    Ref<QueueCore> core;
    /// Counts the user's queues from 1.
    std::size_t number;
    /// Only for the check of leaks.
    Site made_at;
};

} // namespace oclpp::detail
