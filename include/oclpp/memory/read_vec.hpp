#pragma once

// Reading into a new vector, for every kind of memory. `read` makes the command for a piece of host memory.

#include <oclpp/memory/host_data.hpp>
#include <oclpp/runtime/command.hpp>

namespace oclpp::detail {

/// Prepares memory that is about to be written from end to end.
OCLPP_API void expect_large_write(void* data, std::size_t bytes) noexcept;

template <class T>
std::vector<T> blank_vector(std::size_t len) {
    std::vector<T> values;
    values.reserve(len);
    expect_large_write(static_cast<void*>(values.data()), len * sizeof(T));
    if constexpr (std::is_default_constructible_v<T>) {
        values.resize(len);
    } else {
        values.assign(len, zeroed<T>());
    }
    return values;
}

/// `command` on `queue`, unless that is empty.
template <class Cmd>
Cmd on(const Queue& queue, Cmd command) {
    if (queue) {
        command.queue(queue);
    }
    return command;
}

template <class T, class Read>
std::vector<T> read_vec(std::size_t len, Read read, const Queue& queue, Site site) {
    std::vector<T> values = blank_vector<T>(len);
    on(queue, read(HostData::owned(std::as_bytes(std::span(values)), nullptr))).enq(site);
    return values;
}

template <class T, class Read>
Future<std::vector<T>> read_vec_async(std::size_t len, Read read, const Queue& queue, Site site) {
    const auto slot = make_value_slot<std::vector<T>>();
    auto host =
        HostData::owned(std::as_bytes(std::span(slot->value.emplace(blank_vector<T>(len)))), slot.get());
    auto done = on(queue, read(std::move(host))).enq_async(site);
    return Internals::make<Future<std::vector<T>>>(std::move(Internals::state(done)), slot);
}

} // namespace oclpp::detail
