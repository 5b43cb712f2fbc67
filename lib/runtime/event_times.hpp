#pragma once

#include "runtime/schedule/node.hpp"

namespace oclpp::detail {

/// The times of a complete command of a profiling queue, from its first driver call to its last.
EventTimes device_times(const Node& node);

} // namespace oclpp::detail
