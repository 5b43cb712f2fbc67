#pragma once

#include <oclpp/memory/array_commands.hpp>
#include <oclpp/memory/external.hpp>
#include <oclpp/memory/rect.hpp>

namespace oclpp {

template <Element T>
class Buffer;

/// Makes the commands of a buffer. `Buffer<T>` has all of these functions, and so has its `cmd()`.
template <Element T>
class BufferCommands : public ArrayCommands<Buffer<T>, T>, public ExternalCommands<BufferCommands<T>> {
    using Internals = detail::Internals;

public:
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
    explicit BufferCommands(Memory memory) : ArrayCommands<Buffer<T>, T>(std::move(memory)) {}
};

} // namespace oclpp
