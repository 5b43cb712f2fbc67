#pragma once

#include <oclpp/memory/map_command.hpp>
#include <oclpp/memory/range_command.hpp>

namespace oclpp {
namespace detail {

struct MapOp : RangeOp, MapOpener {};

OCLPP_API MapOp* make_map(const Memory& buffer, std::size_t element_size);
[[noreturn]] OCLPP_API void refuse_map_index(std::size_t index, std::size_t len);

} // namespace detail

/// Elements of a buffer, mapped into host memory as a contiguous range.
template <class T>
class [[nodiscard]] MemMap : public Mapping {
public:
    using value_type = std::remove_const_t<T>;

    MemMap() = default;

    [[nodiscard]] T* data() const noexcept { return is_mapped() ? static_cast<T*>(state_->data) : nullptr; }
    [[nodiscard]] std::size_t len() const noexcept { return is_mapped() ? state_->extent[0] / sizeof(T) : 0; }
    [[nodiscard]] std::size_t size() const noexcept { return len(); }
    [[nodiscard]] bool empty() const noexcept { return len() == 0; }
    [[nodiscard]] T* begin() const noexcept { return data(); }
    [[nodiscard]] T* end() const noexcept { return data() + len(); }

    /// Throws Error if `index` is past the end. `data()` and the iterators are not checked.
    T& operator[](std::size_t index) const {
        if (index >= len()) {
            detail::refuse_map_index(index, len());
        }
        return data()[index];
    }

private:
    friend detail::Internals;
    explicit MemMap(detail::Ref<detail::LiveView> state) : Mapping(std::move(state)) {}
};

/// Maps a range of a buffer.
template <class T>
class [[nodiscard]] MapCmd : public MapCommand<MapCmd, MemMap, T, RangeCommand<MapCmd<T>, detail::MapOp>> {
    friend detail::Internals;
    explicit MapCmd(detail::MapOp* operation) : MapCmd::MapCommand(operation) {}
};

} // namespace oclpp
