#pragma once

#include <oclpp/memory/memory_builder.hpp>

namespace oclpp {

template <Element T>
class Buffer;

template <Element T>
class [[nodiscard]] BufferBuilder : public ArrayBuilder<BufferBuilder<T>, T> {
public:
    /// Makes `host` the buffer's storage. It must outlive the buffer and every command on it, and it is
    /// up to date only while mapped.
    template <LastingHostRange<T> Range>
    BufferBuilder& use_host_slice(Range&& host) & {
        this->untyped_.use_host_slice(detail::HostData::of<T>(std::forward<Range>(host)));
        return *this;
    }
    template <LastingHostRange<T> Range>
    BufferBuilder use_host_slice(Range&& host) && {
        return std::move(use_host_slice(std::forward<Range>(host)));
    }

    /// Throws Error if something is missing or contradictory, or the size is above a device's limit.
    [[nodiscard]] Buffer<T> build(Site site = Site::current()) const {
        return detail::Internals::make<Buffer<T>>(
            this->untyped_.build_buffer(element_type<T>(), alignof(T), site));
    }
};

} // namespace oclpp
