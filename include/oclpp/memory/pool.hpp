#pragma once

#include <oclpp/memory/buffer.hpp>

namespace oclpp {

namespace detail {
struct PoolOwner;
} // namespace detail

struct PoolStats {
    /// Requests served from kept memory, and by a new allocation. Kept memory is as it came back, unless
    /// `Checks::uninitialized` poisons it.
    std::size_t hits = 0;
    std::size_t misses = 0;
    /// Handed out and not yet back.
    std::size_t in_use_bytes = 0;
    /// Back, and kept for reuse.
    std::size_t kept_bytes = 0;
};

/// Hands out buffers, and keeps their memory for reuse when their last handle is dropped. Memory is not
/// handed out again until the commands that use it are over. Copies share the pool, threads may too, and
/// buffers may outlive it.
class OCLPP_API BufferPool {
public:
    static constexpr std::size_t default_cap_bytes = std::size_t{1} << 30U;

    BufferPool() = default;
    /// `queue` is the default queue of the buffers. `cap_bytes` limits what is kept, not what is in use.
    explicit BufferPool(const Queue& queue, std::size_t cap_bytes = default_cap_bytes,
                        Site site = Site::current());
    /// For buffers with no default queue.
    explicit BufferPool(const Context& context, std::size_t cap_bytes = default_cap_bytes,
                        Site site = Site::current());

    /// A read-write buffer of `len` elements with undefined contents. If the device is full, the pool frees
    /// what it keeps and tries again before it throws Error.
    template <Element T>
    [[nodiscard]] Buffer<T> get(std::size_t len, Site site = Site::current()) const {
        return detail::Internals::make<Buffer<T>>(get_untyped(len, sizeof(T), site));
    }

    /// Frees kept memory, the oldest first, until at most `keep_bytes` is left.
    void trim(std::size_t keep_bytes = 0) const;
    [[nodiscard]] std::size_t cap_bytes() const;
    [[nodiscard]] PoolStats stats() const;

    explicit operator bool() const noexcept { return static_cast<bool>(state_); }

private:
    [[nodiscard]] Memory get_untyped(std::size_t len, std::size_t element_size, Site site) const;

    detail::Ref<detail::PoolOwner> state_;
    Queue queue_;
};

} // namespace oclpp
