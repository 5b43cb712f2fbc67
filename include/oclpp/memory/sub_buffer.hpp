#pragma once

#include <oclpp/memory/memory.hpp>

namespace oclpp {

template <Element T>
class Buffer;

namespace detail {

OCLPP_API Memory build_sub_buffer(const Memory& parent, std::size_t element_size, MemFlags flags,
                                  std::size_t offset, std::optional<std::size_t> len, Site site);

} // namespace detail

/// Makes a buffer that is a range of another. It keeps that memory alive and starts with the same default
/// queue. A sub-buffer of a sub-buffer becomes one of the root.
template <Element T>
class [[nodiscard]] SubBufferBuilder {
public:
    explicit SubBufferBuilder(Buffer<T> parent) : parent_(std::move(parent)) {}

    /// In elements. It must come to a multiple of every device's `mem_base_addr_align_bytes()`.
    SubBufferBuilder& offset(std::size_t elements) & {
        offset_ = elements;
        return *this;
    }
    SubBufferBuilder offset(std::size_t elements) && { return std::move(offset(elements)); }

    /// All to the end by default.
    SubBufferBuilder& len(std::size_t elements) & {
        len_ = elements;
        return *this;
    }
    SubBufferBuilder len(std::size_t elements) && { return std::move(len(elements)); }

    /// Device and host access are each inherited unless given here, and can only be narrowed.
    SubBufferBuilder& flags(MemFlags flags) & {
        flags_ = flags;
        return *this;
    }
    SubBufferBuilder flags(MemFlags flags) && { return std::move(this->flags(flags)); }

    [[nodiscard]] Buffer<T> build(Site site = Site::current()) const {
        return detail::Internals::make<Buffer<T>>(
            detail::build_sub_buffer(parent_, sizeof(T), flags_, offset_, len_, site));
    }

private:
    Buffer<T> parent_;
    std::size_t offset_ = 0;
    std::optional<std::size_t> len_;
    MemFlags flags_{};
};

} // namespace oclpp
