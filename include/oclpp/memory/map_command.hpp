#pragma once

// What the maps of buffers and of images have in common.

#include <oclpp/runtime/command.hpp>

namespace oclpp {
namespace detail {

/// The part of an operation that opens a map.
struct MapOpener {
    /// CL_MAP_... bits; none stands for reading and writing.
    cl_map_flags flags = 0;
    /// Set in the copy that is submitted.
    Ref<LiveMap> map;
    /// What the unmap waits for, and the events that stand for it.
    std::vector<Event> unmap_waits;
    std::vector<Event> unmap_fills;
};

/// A map's layout in host memory, in bytes. A buffer's is one row.
struct LiveView : LiveMap {
    std::array<std::size_t, 3> extent{};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
    /// Where the first row is, from `data`.
    std::size_t start = 0;
};

OCLPP_API Ref<LiveView> new_live_map();
OCLPP_API void fill_unmap_events(LiveView& map, const std::vector<Event>& events);
OCLPP_API Operation* make_unmap(const Ref<LiveView>& map);
OCLPP_API void unmap_if_live(const Ref<LiveView>& map) noexcept;

} // namespace detail

/// Ends a map, by default on the queue that made it. It does not block. Throws Error the second time.
class [[nodiscard]] UnmapCmd : public Command<UnmapCmd, detail::Operation> {
    friend detail::Internals;
    explicit UnmapCmd(detail::Operation* operation) : Command(operation) {}
};

/// Memory that is mapped for the host. It keeps the memory alive, and unmaps when destroyed unless `unmap()`
/// was enqueued; from then on it is empty. While it lives, commands that conflict with it are refused.
class Mapping {
public:
    [[nodiscard]] bool is_mapped() const noexcept { return state_ && state_->live; }
    [[nodiscard]] UnmapCmd unmap() const {
        return detail::Internals::make<UnmapCmd>(detail::make_unmap(state_));
    }

protected:
    Mapping() = default;
    explicit Mapping(detail::Ref<detail::LiveView> state) : state_(std::move(state)) {}
    Mapping(Mapping&&) noexcept = default;
    Mapping& operator=(Mapping&& other) noexcept {
        Mapping taken(std::move(other));
        std::swap(state_, taken.state_);
        return *this;
    }
    ~Mapping() { detail::unmap_if_live(state_); }

    detail::Ref<detail::LiveView> state_;
};

/// The options and the `enq` of a `Cmd<T>` that gives a `Map<T>`. It maps for reading and writing unless told
/// otherwise, and `T` is const after `read()`. Throws Error if the memory's flags deny the host that access.
template <template <class> class Cmd, template <class> class Map, class T, class Base>
class MapCommand : public Base {
    using Value = std::remove_const_t<T>;

public:
    // These may change the command's type, so they return a new command even from a named one.

    /// For reading only.
    Cmd<const Value> read() const { return with<const Value>(CL_MAP_READ); }
    /// For writing. The map starts with the memory's contents.
    Cmd<Value> write() const { return with<Value>(CL_MAP_WRITE | (this->op().flags & CL_MAP_READ)); }
    /// For writing all of it. The contents are not fetched, so what is not written is undefined.
    Cmd<Value> write_invalidate() const { return with<Value>(CL_MAP_WRITE_INVALIDATE_REGION); }

    /// Has the unmap wait for `event`, whether `unmap()` or the map's destructor makes it. It is read then.
    Cmd<T> ewait_unmap(const Event& event) const {
        return with_event(&detail::MapOpener::unmap_waits, event);
    }
    /// Has `enq` fill `event` with one that is complete when the map has been unmapped. Commands that wait
    /// for it may be enqueued while the map lives.
    Cmd<T> enew_unmap(const Event& event) const { return with_event(&detail::MapOpener::unmap_fills, event); }

    /// Blocks until the contents are in host memory.
    Map<T> enq(Site site = Site::current()) const {
        const auto live = detail::new_live_map();
        auto map = detail::Internals::make<Map<T>>(live);
        detail::submit(opening(live), site);
        detail::fill_unmap_events(*live, this->op().unmap_fills);
        return map;
    }

    /// The memory counts as mapped from now on. A future that is dropped unmaps it.
    Future<Map<T>> enq_async(Site site = Site::current()) const {
        const auto live = detail::new_live_map();
        auto map = detail::Internals::make<Map<T>>(live);
        auto pending = detail::submit_async(*opening(live), site);
        detail::fill_unmap_events(*live, this->op().unmap_fills);
        return detail::future_of(std::move(pending), std::move(map));
    }

protected:
    using Base::Base;

private:
    [[nodiscard]] auto* cloned() const {
        return static_cast<std::remove_reference_t<decltype(this->op())>*>(this->op().clone());
    }

    [[nodiscard]] detail::OperationPtr opening(const detail::Ref<detail::LiveView>& live) const {
        auto* operation = cloned();
        operation->map = live;
        return detail::OperationPtr(operation);
    }

    Cmd<T> with_event(std::vector<Event> detail::MapOpener::* list, const Event& event) const {
        auto command = detail::Internals::make<Cmd<T>>(cloned());
        (command.op().*list).push_back(event);
        return command;
    }

    template <class U>
    Cmd<U> with(cl_map_flags flags) const {
        auto* operation = cloned();
        operation->flags = flags;
        return detail::Internals::make<Cmd<U>>(operation);
    }
};

} // namespace oclpp
