#pragma once

#include <oclpp/base/dims.hpp>
#include <oclpp/memory/host_data.hpp>
#include <oclpp/memory/memory.hpp>

namespace oclpp {

struct ImageFormat;

namespace detail {

struct MemorySpec;

/// The builder of a buffer, an image or shared virtual memory, without its element type.
class OCLPP_API UntypedBuilder {
public:
    void context(const Context& context);
    void queue(const Queue& queue);
    void flags(MemFlags flags);
    void len(std::size_t elements);
    void fill_val(std::span<const std::byte> element);
    void copy_host_slice(HostData host);
    void use_host_slice(HostData host);
    void dims(const Dims& dims);
    void layers(std::size_t count);
    void format(const ImageFormat& format);
    void storage(const Memory& buffer);
    void row_pitch(std::size_t pixels);
    void slice_pitch(std::size_t pixels);
    void grain(SvmGrain grain);

    [[nodiscard]] Memory build_buffer(const ElementType& element, std::size_t alignment, Site site) const;
    [[nodiscard]] Memory build_image(Site site) const;
    [[nodiscard]] Memory build_svm(const ElementType& element, std::size_t alignment, Site site) const;

private:
    Boxed<MemorySpec> spec_;
};

} // namespace detail

/// The options of every builder of memory.
template <class Derived>
class MemoryBuilder {
public:
    /// For memory with no default queue.
    Derived& context(const Context& context) & {
        untyped_.context(context);
        return self();
    }
    Derived context(const Context& context) && { return std::move(this->context(context)); }

    /// The default queue, which gives the context too.
    Derived& queue(const Queue& queue) & {
        untyped_.queue(queue);
        return self();
    }
    Derived queue(const Queue& queue) && { return std::move(this->queue(queue)); }

    /// `read_write` unless the flags say otherwise.
    Derived& flags(MemFlags flags) & {
        untyped_.flags(flags);
        return self();
    }
    Derived flags(MemFlags flags) && { return std::move(this->flags(flags)); }

protected:
    Derived& self() noexcept { return static_cast<Derived&>(*this); }

    detail::UntypedBuilder untyped_;
};

/// The options of the builders of an array of `T`. Such a builder needs a context or a queue, and a length or
/// a host range. With no `fill_val` or host range, the contents are undefined.
template <class Derived, class T>
class ArrayBuilder : public MemoryBuilder<Derived> {
public:
    /// In elements. By default the host range's length, which it may not exceed.
    Derived& len(std::size_t elements) & {
        this->untyped_.len(elements);
        return this->self();
    }
    Derived len(std::size_t elements) && { return std::move(len(elements)); }

    Derived& fill_val(const T& value) & {
        this->untyped_.fill_val(detail::bytes_of(value));
        return this->self();
    }
    Derived fill_val(const T& value) && { return std::move(fill_val(value)); }

    /// Starts the array as a copy of `host`, taken in `build`.
    template <HostRange<T> Range = std::vector<T>>
    Derived& copy_host_slice(Range&& host) & {
        this->untyped_.copy_host_slice(detail::HostData::of<T>(std::forward<Range>(host)));
        return this->self();
    }
    template <HostRange<T> Range = std::vector<T>>
    Derived copy_host_slice(Range&& host) && {
        return std::move(copy_host_slice(std::forward<Range>(host)));
    }
};

} // namespace oclpp
