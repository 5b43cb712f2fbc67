#pragma once

#include <array>
#include <cstddef>
#include <new>

namespace oclpp::detail {

/// The one `T` of the process. It is never destroyed, so it serves static destructors and late threads.
template <class T>
T& immortal() {
    // It takes no memory from the heap, which may have none left when it is first needed.
    alignas(T) static std::array<std::byte, sizeof(T)> room;
    static T* const instance = new (room.data()) T;
    return *instance;
}

} // namespace oclpp::detail
