#pragma once

#include <cstddef>
#include <cstdint>

namespace oclpp {

/// The families of driver that the library tells apart.
enum class Backend : std::uint8_t { other, nvidia, amd, intel, apple, pocl, rusticl, oclgrind };

/// What a kernel's author may need to know of a device, and OpenCL has no query for.
struct DeviceTraits {
    /// Its compiler takes inline PTX.
    bool takes_ptx = false;
    /// A work-group may wait for one that started before it. OpenCL doesn't promise that this ends.
    bool groups_may_wait = false;
    /// It is a simulator, and thousands of times slower than hardware.
    bool is_simulated = false;
    /// The device ends a work-item's loops, with no error, once they have made so many turns in all.
    std::size_t most_loop_turns = SIZE_MAX;
};

} // namespace oclpp
