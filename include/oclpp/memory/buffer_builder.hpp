#pragma once

#include <oclpp/memory/host_data.hpp>
#include <oclpp/memory/memory.hpp>

namespace oclpp {

template <Element T>
class Buffer;

namespace detail {

struct BufferSpec;

/// A BufferBuilder without its element type.
class OCLPP_API UntypedBufferBuilder {
public:
    void context(const Context& context);
    void queue(const Queue& queue);
    void flags(MemFlags flags);
    void len(std::size_t elements);
    void fill_val(std::span<const std::byte> element);
    void copy_host_slice(HostData host);
    void use_host_slice(HostData host);
    [[nodiscard]] Memory build(const ElementType& element, std::size_t alignment, Site site) const;

private:
    Boxed<BufferSpec> spec_;
};

} // namespace detail

/// Needs a context or a queue, and a length or a host range. With no `fill_val` or host range, the contents
/// are undefined.
template <Element T>
class [[nodiscard]] BufferBuilder {
public:
    /// For a buffer with no default queue.
    BufferBuilder& context(const Context& context) & {
        untyped_.context(context);
        return *this;
    }
    BufferBuilder context(const Context& context) && { return std::move(this->context(context)); }

    /// The default queue, which gives the context too.
    BufferBuilder& queue(const Queue& queue) & {
        untyped_.queue(queue);
        return *this;
    }
    BufferBuilder queue(const Queue& queue) && { return std::move(this->queue(queue)); }

    /// `read_write` unless the flags say otherwise.
    BufferBuilder& flags(MemFlags flags) & {
        untyped_.flags(flags);
        return *this;
    }
    BufferBuilder flags(MemFlags flags) && { return std::move(this->flags(flags)); }

    /// In elements. By default the host range's length, which it may not exceed.
    BufferBuilder& len(std::size_t elements) & {
        untyped_.len(elements);
        return *this;
    }
    BufferBuilder len(std::size_t elements) && { return std::move(len(elements)); }

    BufferBuilder& fill_val(const T& value) & {
        untyped_.fill_val(detail::bytes_of(value));
        return *this;
    }
    BufferBuilder fill_val(const T& value) && { return std::move(fill_val(value)); }

    /// Starts the buffer as a copy of `host`, taken in `build`.
    template <HostRange<T> Range = std::vector<T>>
    BufferBuilder& copy_host_slice(Range&& host) & {
        untyped_.copy_host_slice(detail::HostData::of<T>(std::forward<Range>(host)));
        return *this;
    }
    template <HostRange<T> Range = std::vector<T>>
    BufferBuilder copy_host_slice(Range&& host) && {
        return std::move(copy_host_slice(std::forward<Range>(host)));
    }

    /// Makes `host` the buffer's storage. It must outlive the buffer and every command on it, and it is
    /// up to date only while mapped.
    template <LastingHostRange<T> Range>
    BufferBuilder& use_host_slice(Range&& host) & {
        untyped_.use_host_slice(detail::HostData::of<T>(std::forward<Range>(host)));
        return *this;
    }
    template <LastingHostRange<T> Range>
    BufferBuilder use_host_slice(Range&& host) && {
        return std::move(use_host_slice(std::forward<Range>(host)));
    }

    /// Throws Error if something is missing or contradictory, or the size is above a device's limit.
    [[nodiscard]] Buffer<T> build(Site site = Site::current()) const {
        return detail::Internals::make<Buffer<T>>(untyped_.build(element_type<T>(), alignof(T), site));
    }

private:
    detail::UntypedBufferBuilder untyped_;
};

} // namespace oclpp
