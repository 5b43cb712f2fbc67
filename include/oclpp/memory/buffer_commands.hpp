#pragma once

#include <oclpp/memory/copy.hpp>
#include <oclpp/memory/fill.hpp>
#include <oclpp/memory/map.hpp>
#include <oclpp/memory/rect.hpp>
#include <oclpp/memory/transfer.hpp>

#include <initializer_list>

namespace oclpp {

template <Element T>
class Buffer;

/// Makes the commands of a buffer. `Buffer<T>` has all of these functions, and so has its `cmd()`.
///
/// A command borrows a named container, and reads its size when it is enqueued. It owns a temporary or
/// moved one until the device is done with it. Of a view, such as a span, it keeps pointer and length.
template <Element T>
class BufferCommands : public Memory {
    using Internals = detail::Internals;

public:
    template <LastingHostRange<T> Range>
    ReadCmd read(Range&& dst) const {
        return transfer<ReadCmd>(detail::Direction::to_host,
                                 detail::HostData::of<T>(std::forward<Range>(dst)));
    }

    template <HostRange<T> Range = std::vector<T>>
    WriteCmd write(Range&& src) const {
        return transfer<WriteCmd>(detail::Direction::to_device,
                                  detail::HostData::of<T>(std::forward<Range>(src)));
    }

    FillCmd fill(const T& value) const {
        return Internals::make<FillCmd>(detail::make_fill(*this, detail::bytes_of(value)));
    }

    CopyCmd copy(const Buffer<T>& dst) const {
        return Internals::make<CopyCmd>(detail::make_copy(*this, dst, sizeof(T)));
    }
    CopyCmd copy(const Buffer<T>& dst, std::size_t dst_offset, std::size_t len) const {
        return copy(dst).dst_offset(dst_offset).len(len);
    }

    MapCmd<T> map() const { return Internals::make<MapCmd<T>>(detail::make_map(*this, sizeof(T))); }

    template <LastingHostRange<T> Range>
    ReadRectCmd read_rect(Range&& dst, const BufferRect& rect) const {
        return Internals::make<ReadRectCmd>(
            detail::make_rect_transfer(*this, sizeof(T), detail::Direction::to_host,
                                       detail::HostData::of<T>(std::forward<Range>(dst)), rect));
    }

    template <HostRange<T> Range>
    WriteRectCmd write_rect(Range&& src, const BufferRect& rect) const {
        return Internals::make<WriteRectCmd>(
            detail::make_rect_transfer(*this, sizeof(T), detail::Direction::to_device,
                                       detail::HostData::of<T>(std::forward<Range>(src)), rect));
    }

    CopyRectCmd copy_rect(const Buffer<T>& dst, const BufferRect& rect) const {
        return Internals::make<CopyRectCmd>(detail::make_rect_copy(*this, dst, sizeof(T), rect));
    }

protected:
    BufferCommands() = default;
    explicit BufferCommands(Memory memory) : Memory(std::move(memory)) {}

    template <class Cmd>
    Cmd transfer(detail::Direction direction, detail::HostData host) const {
        return Internals::make<Cmd>(detail::make_transfer(*this, sizeof(T), direction, std::move(host)));
    }
};

} // namespace oclpp
