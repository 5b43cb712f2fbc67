#pragma once

#include <oclpp/memory/buffer_builder.hpp>
#include <oclpp/memory/buffer_commands.hpp>
#include <oclpp/memory/sub_buffer.hpp>

namespace oclpp {

/// An array of `T` in device memory. Copies of the handle share the memory. Counts and offsets are in
/// elements. Its commands, such as `read` and `copy`, are in array_commands.hpp and buffer_commands.hpp.
template <Element T>
class Buffer : public BufferCommands<T>,
               public detail::Wrapper<Buffer<T>, cl_mem>,
               public DefaultQueueSetter<Buffer<T>> {
public:
    Buffer() = default;
    [[nodiscard]] static BufferBuilder<T> builder() { return {}; }

    /// A copy of `host`, with `queue` as its default.
    template <HostRange<T> Range = std::vector<T>>
    [[nodiscard]] static Buffer from_slice(const Queue& queue, Range&& host, Site site = Site::current()) {
        return builder().queue(queue).copy_host_slice(host).build(site);
    }
    /// `len` elements with undefined contents, with `queue` as its default.
    [[nodiscard]] static Buffer with_capacity(const Queue& queue, std::size_t len,
                                              Site site = Site::current()) {
        return builder().queue(queue).len(len).build(site);
    }

    /// The whole of an OpenGL buffer; `flags` is `{}` or kernels' access. Commands can use it between
    /// `gl_acquire` and `gl_release`. Needs <oclpp/gl.hpp>. Throws Error if `name` is no buffer with storage,
    /// or is no whole number of elements, and Unsupported if `path` can't be had.
    [[nodiscard]] static Buffer from_gl_buffer(const QueueOrContext& where, MemFlags flags, unsigned name,
                                               InteropPath path = InteropPath::automatic,
                                               Site site = Site::current()) {
        return Buffer(
            detail::NeedsGlHeader<Buffer>::buffer({where, flags, path, site}, name, element_type<T>()));
    }
    /// Likewise for Direct3D 11, with <oclpp/d3d11.hpp>. It holds a reference. An immutable one must be
    /// `read_only`.
    [[nodiscard]] static Buffer from_d3d11_buffer(const QueueOrContext& where, MemFlags flags,
                                                  ID3D11Buffer* buffer,
                                                  InteropPath path = InteropPath::automatic,
                                                  Site site = Site::current()) {
        return Buffer(
            detail::NeedsD3d11Header<Buffer>::buffer({where, flags, path, site}, buffer, element_type<T>()));
    }

    /// Where a sub-buffer starts in its root; 0 for any other buffer.
    [[nodiscard]] std::size_t offset() const {
        return this->template mem_info<MemInfo::offset>() / sizeof(T);
    }
    [[nodiscard]] bool is_sub_buffer() const { return detail::is_sub_buffer(*this); }

    /// Offers every command: `buffer.cmd().read(host)` is `buffer.read(host)`.
    [[nodiscard]] BufferCommands<T> cmd() const { return *this; }

    /// The same memory as elements of another type. Throws Error if it is no whole number of them.
    template <Element U>
    [[nodiscard]] Buffer<U> as(Site site = Site::current()) const {
        detail::check_view(*this, element_type<U>(), alignof(U), site);
        return detail::Internals::make<Buffer<U>>(static_cast<const Memory&>(*this));
    }

    [[nodiscard]] SubBufferBuilder<T> sub_buffer() const { return SubBufferBuilder<T>(*this); }
    /// With `{}` for `flags`, all are inherited.
    [[nodiscard]] Buffer create_sub_buffer(MemFlags flags, std::size_t offset, std::size_t len,
                                           Site site = Site::current()) const {
        return sub_buffer().flags(flags).offset(offset).len(len).build(site);
    }

    friend std::ostream& operator<<(std::ostream& out, const Buffer& buffer) {
        return detail::print_buffer(out, buffer, element_type<T>());
    }

private:
    friend detail::Internals;
    explicit Buffer(Memory memory) : BufferCommands<T>(std::move(memory)) {}
    explicit Buffer(detail::Handle<cl_mem> handle)
        : Buffer(detail::wrap_buffer(std::move(handle), element_type<T>())) {}
};

} // namespace oclpp
