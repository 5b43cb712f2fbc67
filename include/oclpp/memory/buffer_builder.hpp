#pragma once

#include <oclpp/memory/host_data.hpp>
#include <oclpp/memory/memory.hpp>

namespace oclpp {

template <Element T>
class Buffer;

namespace detail {

struct BufferSpec {
    ElementType element;
    std::size_t alignment = 1;
    Context context;
    Queue queue;
    MemFlags flags{};
    std::optional<std::size_t> len;
    std::vector<std::byte> fill;
    std::optional<HostData> copied;
    std::optional<HostData> used;
};

OCLPP_API Memory build_buffer(const BufferSpec& spec, Site site);

} // namespace detail

/// Needs a context or a queue, and a length or a host range. With no `fill_val` or host range, the contents
/// are undefined.
template <Element T>
class [[nodiscard]] BufferBuilder {
public:
    BufferBuilder() {
        spec_.element = element_type<T>();
        spec_.alignment = alignof(T);
    }

    /// For a buffer with no default queue.
    BufferBuilder& context(Context context) & { return set(spec_.context, std::move(context)); }
    BufferBuilder context(Context context) && { return std::move(this->context(std::move(context))); }

    /// The default queue, which gives the context too.
    BufferBuilder& queue(Queue queue) & { return set(spec_.queue, std::move(queue)); }
    BufferBuilder queue(Queue queue) && { return std::move(this->queue(std::move(queue))); }

    /// `read_write` unless the flags say otherwise.
    BufferBuilder& flags(MemFlags flags) & { return set(spec_.flags, flags); }
    BufferBuilder flags(MemFlags flags) && { return std::move(this->flags(flags)); }

    /// In elements. By default the host range's length, which it may not exceed.
    BufferBuilder& len(std::size_t elements) & { return set(spec_.len, elements); }
    BufferBuilder len(std::size_t elements) && { return std::move(len(elements)); }

    BufferBuilder& fill_val(const T& value) & {
        const auto bytes = std::as_bytes(std::span(&value, 1));
        spec_.fill.assign(bytes.begin(), bytes.end());
        return *this;
    }
    BufferBuilder fill_val(const T& value) && { return std::move(fill_val(value)); }

    /// Starts the buffer as a copy of `host`, taken in `build`.
    template <HostRange<T> Range = std::vector<T>>
    BufferBuilder& copy_host_slice(Range&& host) & {
        return set(spec_.copied, detail::HostData::of<T>(std::forward<Range>(host)));
    }
    template <HostRange<T> Range = std::vector<T>>
    BufferBuilder copy_host_slice(Range&& host) && {
        return std::move(copy_host_slice(std::forward<Range>(host)));
    }

    /// Makes `host` the buffer's storage. It must outlive the buffer and every command on it, and it is
    /// up to date only while mapped.
    template <LastingHostRange<T> Range>
    BufferBuilder& use_host_slice(Range&& host) & {
        return set(spec_.used, detail::HostData::of<T>(std::forward<Range>(host)));
    }
    template <LastingHostRange<T> Range>
    BufferBuilder use_host_slice(Range&& host) && {
        return std::move(use_host_slice(std::forward<Range>(host)));
    }

    /// Throws Error if something is missing or contradictory, or the size is above a device's limit.
    [[nodiscard]] Buffer<T> build(Site site = Site::current()) const {
        return detail::Internals::make<Buffer<T>>(detail::build_buffer(spec_, site));
    }

private:
    template <class Field, class Value>
    BufferBuilder& set(Field& field, Value value) {
        field = std::move(value);
        return *this;
    }

    detail::BufferSpec spec_;
};

} // namespace oclpp
