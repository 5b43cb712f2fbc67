#pragma once

#include <oclpp/runtime/context.hpp>

namespace oclpp {
namespace detail {

/// The allocations of an allocator and its copies.
class OCLPP_API SvmArena {
public:
    SvmArena(const Context& context, SvmGrain grain, Site site);
    // No move: a moved-from container must still be able to allocate.
    SvmArena(const SvmArena&) = default;
    SvmArena& operator=(const SvmArena&) = default;
    ~SvmArena() = default;

    [[nodiscard]] Context context() const;
    [[nodiscard]] SvmGrain grain() const noexcept;
    friend bool operator==(const SvmArena&, const SvmArena&) = default;

protected:
    [[nodiscard]] void* allocate_bytes(std::size_t count, std::size_t size, std::size_t alignment) const;
    void free(const void* memory) const noexcept;

private:
    friend Internals;
    Ref<Numbered> state_;
};

} // namespace detail

/// A standard allocator of shared virtual memory. At either grain the host may use the memory whenever no
/// launch is using it: a coarse allocation stays mapped, and a launch that takes it unmaps it for its own
/// duration. What is deallocated is freed once the device is done with it. Each allocation is one of the
/// driver's, so prefer few large ones.
template <class T>
class SvmAllocator : public detail::SvmArena {
public:
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    /// Throws Unsupported if a device lacks that grain.
    SvmAllocator(const Context& context, SvmGrain grain = SvmGrain::coarse, Site site = Site::current())
        : SvmArena(context, grain, site) {}
    template <class U>
    SvmAllocator(const SvmAllocator<U>& other) : SvmArena(other) {}

    /// Throws Error on failure.
    [[nodiscard]] T* allocate(std::size_t count) {
        return static_cast<T*>(allocate_bytes(count, sizeof(T), alignof(T)));
    }
    void deallocate(T* memory, std::size_t /*count*/) noexcept { free(static_cast<const void*>(memory)); }
};

/// `SvmVector<float> values(n, context);`. As a kernel argument it stands for its `data()` at that time.
template <class T>
using SvmVector = std::vector<T, SvmAllocator<T>>;

} // namespace oclpp
