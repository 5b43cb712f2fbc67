#pragma once

#include <oclpp/base/element.hpp>
#include <oclpp/base/shared.hpp>

#include <cstddef>
#include <span>

namespace oclpp {

/// Contiguous host memory that holds `T`s: a vector, an array, a span, a MemMap and the like.
template <class Range, class T>
concept HostRange = std::constructible_from<std::span<const T>, Range&>;

/// A HostRange that can be written and will still be there afterwards: not const, and no temporary
/// container. A temporary view, such as a span, is fine.
template <class Range, class T>
concept LastingHostRange = std::constructible_from<std::span<T>, Range>;

namespace detail {

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
    return {reinterpret_cast<const std::byte*>(&value), sizeof(T)};
}

/// A command's host memory: a view, a borrowed container, or an owned one.
class HostData {
public:
    HostData() = default;

    template <class T, class Range>
    static HostData of(Range&& range) {
        using Container = std::remove_cvref_t<Range>;
        HostData data;
        if constexpr (std::ranges::enable_borrowed_range<Container>) {
            data.view_ = std::as_bytes(std::span<const T>(range));
        } else {
            if constexpr (std::is_lvalue_reference_v<Range>) {
                data.container_ = &range;
            } else {
                auto* box = new Box<Container>(std::forward<Range>(range));
                data.owner_ = Ref<Shared>::adopt(box);
                data.container_ = &box->value;
                if constexpr (std::is_trivially_destructible_v<Container>) {
                    // It frees nothing, so what isn't inside it is someone else's.
                    const auto first =
                        reinterpret_cast<std::uintptr_t>(std::span<const T>(box->value).data());
                    data.owns_only_a_view_ =
                        first - reinterpret_cast<std::uintptr_t>(&box->value) >= sizeof(Container);
                }
            }
            data.look_ = [](const void* container) {
                using Viewed = std::remove_reference_t<Range>;
                return std::as_bytes(
                    std::span<const T>(*const_cast<Viewed*>(static_cast<const Container*>(container))));
            };
        }
        return data;
    }

    /// Memory that `owner` keeps alive. With none, it is borrowed.
    static HostData owned(std::span<const std::byte> bytes, Shared* owner) {
        HostData data;
        data.view_ = bytes;
        data.owner_ = Ref<Shared>(owner);
        return data;
    }

    /// The memory as it is now. Only a command that was given a LastingHostRange may write to it.
    [[nodiscard]] std::span<std::byte> bytes() const {
        const std::span<const std::byte> now = look_ != nullptr ? look_(container_) : view_;
        return {const_cast<std::byte*>(now.data()), now.size()};
    }
    [[nodiscard]] bool is_owned() const noexcept { return owner_ && !owns_only_a_view_; }

private:
    std::span<const std::byte> view_;
    const void* container_ = nullptr;
    std::span<const std::byte> (*look_)(const void*) = nullptr;
    Ref<Shared> owner_;
    bool owns_only_a_view_ = false;
};

} // namespace detail
} // namespace oclpp
