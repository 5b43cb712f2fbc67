#pragma once

#include <oclpp/runtime/context.hpp>

namespace oclpp {
namespace detail {

OCLPP_API void* allocate_pinned(const Context& context, std::size_t count, std::size_t size,
                                std::size_t alignment);
OCLPP_API void free_pinned(void* memory) noexcept;

} // namespace detail

/// Allocates page-locked host memory, which a device reads and writes at the link's full rate with no
/// staging. Pinning is slow and the memory is scarce, so allocate once and reuse. Throws Error on failure.
template <class T>
class PinnedAllocator {
public:
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    PinnedAllocator(Context context) : context_(std::move(context)) {}
    template <class U>
    PinnedAllocator(const PinnedAllocator<U>& other) : context_(other.context()) {}
    // No move: a moved-from container must still be able to allocate.
    PinnedAllocator(const PinnedAllocator&) = default;
    PinnedAllocator& operator=(const PinnedAllocator&) = default;
    ~PinnedAllocator() = default;

    [[nodiscard]] T* allocate(std::size_t count) {
        return static_cast<T*>(detail::allocate_pinned(context_, count, sizeof(T), alignof(T)));
    }
    void deallocate(T* memory, std::size_t /*count*/) noexcept { detail::free_pinned(memory); }

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    friend bool operator==(const PinnedAllocator&, const PinnedAllocator&) = default;

private:
    Context context_;
};

/// `PinnedVector<float> host(n, context);`
template <class T>
using PinnedVector = std::vector<T, PinnedAllocator<T>>;

} // namespace oclpp
