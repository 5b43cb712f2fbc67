#pragma once

#include <oclpp/memory/buffer_builder.hpp>
#include <oclpp/memory/buffer_commands.hpp>
#include <oclpp/memory/sub_buffer.hpp>

namespace oclpp {

/// An array of `T` in device memory. Copies of the handle share the memory. Counts and offsets are in
/// elements.
///
/// The functions that take a `queue` use the default queue if it is empty.
template <Element T>
class Buffer : public BufferCommands<T>, public detail::Wrapper<Buffer<T>, cl_mem> {
public:
    using value_type = T;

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

    [[nodiscard]] std::size_t len() const noexcept { return this->size_bytes() / sizeof(T); }
    [[nodiscard]] std::size_t size() const noexcept { return len(); }
    [[nodiscard]] bool empty() const noexcept { return len() == 0; }
    /// Where a sub-buffer starts in its root; 0 for any other buffer.
    [[nodiscard]] std::size_t offset() const {
        return this->template mem_info<MemInfo::offset>() / sizeof(T);
    }
    [[nodiscard]] bool is_sub_buffer() const { return detail::is_sub_buffer(*this); }

    /// Changes this handle alone; an empty Queue removes the default.
    Buffer& set_default_queue(Queue queue, Site site = Site::current()) & {
        this->change_default_queue(std::move(queue), site);
        return *this;
    }
    [[nodiscard]] Buffer set_default_queue(Queue queue, Site site = Site::current()) && {
        return std::move(set_default_queue(std::move(queue), site));
    }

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

    /// All the elements. Blocks.
    [[nodiscard]] std::vector<T> read_vec(const Queue& queue = {}, Site site = Site::current()) const {
        std::vector<T> values = blank_vector();
        detail::read_all(*this, sizeof(T), values.data(), queue, site);
        return values;
    }
    Future<std::vector<T>> read_vec_async(const Queue& queue = {}, Site site = Site::current()) const {
        const auto slot = detail::make_value_slot<std::vector<T>>();
        auto host = detail::HostData::owned(std::as_bytes(std::span(slot->value.emplace(blank_vector()))),
                                            slot.get());
        auto done = on(queue, this->template transfer<ReadCmd>(detail::Direction::to_host, std::move(host)))
                        .enq_async(site);
        return detail::Internals::make<Future<std::vector<T>>>(std::move(detail::Internals::state(done)),
                                                               slot);
    }

    /// Reads from the start as many elements as both sides have, and gives that number. Blocks.
    template <LastingHostRange<T> Range>
    std::size_t read_some(Range&& dst, const Queue& queue = {}, Site site = Site::current()) const {
        const std::size_t count = fitting(dst);
        on(queue, this->read(std::forward<Range>(dst))).len(count).enq(site);
        return count;
    }
    template <LastingHostRange<T> Range>
    Future<std::size_t> read_some_async(Range&& dst, const Queue& queue = {},
                                        Site site = Site::current()) const {
        const std::size_t count = fitting(dst);
        return giving(count, on(queue, this->read(std::forward<Range>(dst))).len(count).enq_async(site));
    }

    /// Writes to the start as many elements as both sides have, and gives that number. Blocks.
    template <HostRange<T> Range>
    std::size_t write_some(Range&& src, const Queue& queue = {}, Site site = Site::current()) const {
        const std::size_t count = fitting(src);
        on(queue, this->write(std::forward<Range>(src))).len(count).enq(site);
        return count;
    }
    template <HostRange<T> Range>
    Future<std::size_t> write_some_async(Range&& src, const Queue& queue = {},
                                         Site site = Site::current()) const {
        const std::size_t count = fitting(src);
        return giving(count, on(queue, this->write(std::forward<Range>(src))).len(count).enq_async(site));
    }

    friend std::ostream& operator<<(std::ostream& out, const Buffer& buffer) {
        return detail::print_buffer(out, buffer, element_type<T>());
    }

private:
    friend detail::Internals;
    explicit Buffer(Memory memory) : BufferCommands<T>(std::move(memory)) {}
    explicit Buffer(detail::Handle<cl_mem> handle)
        : Buffer(detail::wrap_buffer(std::move(handle), element_type<T>())) {}

    template <class Cmd>
    static Cmd on(const Queue& queue, Cmd command) {
        if (queue) {
            command.queue(queue);
        }
        return command;
    }

    [[nodiscard]] std::size_t fitting(std::span<const T> host) const noexcept {
        return host.size() < len() ? host.size() : len();
    }

    static Future<std::size_t> giving(std::size_t count, Future<void> done) {
        return detail::future_of(std::move(detail::Internals::state(done)), count);
    }

    [[nodiscard]] std::vector<T> blank_vector() const {
        std::vector<T> values;
        values.reserve(len());
        detail::expect_large_write(values.data(), this->size_bytes());
        if constexpr (std::is_default_constructible_v<T>) {
            values.resize(len());
        } else {
            values.assign(len(), detail::zeroed<T>());
        }
        return values;
    }
};

} // namespace oclpp
