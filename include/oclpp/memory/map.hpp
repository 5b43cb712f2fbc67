#pragma once

#include <oclpp/memory/range_command.hpp>

namespace oclpp {
namespace detail {

struct MapOp : RangeOp {
    /// CL_MAP_... bits; none stands for reading and writing.
    cl_map_flags flags = 0;
};

OCLPP_API MapOp* make_map(const Memory& buffer, std::size_t element_size);
OCLPP_API Ref<LiveMap> new_live_map();
/// A copy of `operation` that opens `map` when it is submitted.
OCLPP_API OperationPtr bind_map(const MapOp& operation, const Ref<LiveMap>& map);
OCLPP_API Operation* make_unmap(const Ref<LiveMap>& map);
OCLPP_API void unmap_if_live(const Ref<LiveMap>& map) noexcept;
[[noreturn]] OCLPP_API void refuse_map_index(std::size_t index, std::size_t len);

} // namespace detail

/// Ends a map, by default on the queue that made it. It does not block. Throws Error the second time.
class [[nodiscard]] UnmapCmd : public Command<UnmapCmd, detail::Operation> {
    friend detail::Internals;
    explicit UnmapCmd(detail::Operation* operation) : Command(operation) {}
};

/// Elements of a buffer, mapped into host memory as a contiguous range. It keeps the buffer alive, and unmaps
/// when destroyed unless `unmap()` was enqueued; from then on it is empty. While it lives, commands that
/// conflict with it are refused.
template <class T>
class [[nodiscard]] MemMap {
public:
    using value_type = std::remove_const_t<T>;

    MemMap() = default;
    MemMap(MemMap&&) noexcept = default;
    MemMap& operator=(MemMap&& other) noexcept {
        MemMap taken(std::move(other));
        std::swap(state_, taken.state_);
        return *this;
    }
    ~MemMap() { detail::unmap_if_live(state_); }

    [[nodiscard]] bool is_mapped() const noexcept { return state_ && state_->live; }
    [[nodiscard]] T* data() const noexcept { return is_mapped() ? static_cast<T*>(state_->data) : nullptr; }
    [[nodiscard]] std::size_t len() const noexcept {
        return is_mapped() ? (state_->range.end - state_->range.begin) / sizeof(T) : 0;
    }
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

    [[nodiscard]] UnmapCmd unmap() const {
        return detail::Internals::make<UnmapCmd>(detail::make_unmap(state_));
    }

private:
    friend detail::Internals;
    explicit MemMap(detail::Ref<detail::LiveMap> state) : state_(std::move(state)) {}

    detail::Ref<detail::LiveMap> state_;
};

/// Maps a range of a buffer; for reading and writing unless told otherwise. `T` is const after `read()`.
/// Throws Error if the buffer's flags deny the host that access.
template <class T>
class [[nodiscard]] MapCmd : public RangeCommand<MapCmd<T>, detail::MapOp> {
    using Value = std::remove_const_t<T>;

public:
    // These may change the command's type, so they return a new command even from a named one.

    /// For reading only.
    MapCmd<const Value> read() const { return with<const Value>(CL_MAP_READ); }
    /// For writing. The map starts with the buffer's contents.
    MapCmd<Value> write() const { return with<Value>(CL_MAP_WRITE | (this->op().flags & CL_MAP_READ)); }
    /// For writing every element. The contents are not fetched, so what is not written is undefined.
    MapCmd<Value> write_invalidate() const { return with<Value>(CL_MAP_WRITE_INVALIDATE_REGION); }

    /// Blocks until the elements are in host memory.
    MemMap<T> enq(Site site = Site::current()) const {
        auto map = detail::Internals::make<MemMap<T>>(detail::new_live_map());
        detail::submit(*detail::bind_map(this->op(), detail::Internals::state(map)), site);
        return map;
    }

    /// The range counts as mapped from now on. A future that is dropped unmaps it.
    Future<MemMap<T>> enq_async(Site site = Site::current()) const {
        auto map = detail::Internals::make<MemMap<T>>(detail::new_live_map());
        auto pending =
            detail::submit_async(*detail::bind_map(this->op(), detail::Internals::state(map)), site);
        return detail::future_of(std::move(pending), std::move(map));
    }

private:
    friend detail::Internals;
    explicit MapCmd(detail::MapOp* operation) : RangeCommand<MapCmd, detail::MapOp>(operation) {}

    template <class U>
    MapCmd<U> with(cl_map_flags flags) const {
        auto* operation = static_cast<detail::MapOp*>(this->op().clone());
        operation->flags = flags;
        return detail::Internals::make<MapCmd<U>>(operation);
    }
};

} // namespace oclpp
