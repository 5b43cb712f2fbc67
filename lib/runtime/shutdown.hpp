#pragma once

// The one sequence that runs when the process ends.

namespace oclpp::detail {

struct QueueCore;

/// Other layers' parts of the sequence, in their order.
enum class ShutdownStep : unsigned char { store_programs, write_trace };

/// Has the sequence call `action`.
void at_shutdown(ShutdownStep step, void (*action)()) noexcept;

/// Call this once a driver has set itself up, so that the sequence runs before that is torn down.
void prepare_shutdown() noexcept;

/// Has the sequence wait for what the driver has of this queue's commands, if that driver can't be torn down
/// while at work.
void finish_before_exit(QueueCore& queue);

[[nodiscard]] bool is_shutting_down() noexcept;
/// From now on a driver may be torn down at any moment.
[[nodiscard]] bool has_shut_down() noexcept;

} // namespace oclpp::detail
