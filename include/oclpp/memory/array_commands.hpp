#pragma once

#include <oclpp/memory/copy.hpp>
#include <oclpp/memory/fill.hpp>
#include <oclpp/memory/map.hpp>
#include <oclpp/memory/migrate.hpp>
#include <oclpp/memory/read_vec.hpp>
#include <oclpp/memory/transfer.hpp>

namespace oclpp {

/// What a Buffer and an SvmBuffer of `T` have in common: their length and most of their commands. `Array` is
/// the one or the other. Functions that take a `queue` use the default queue if it is empty.
///
/// A command borrows a named container, and reads its size when it is enqueued. It owns a temporary or
/// moved one until the device is done with it. Of a view, such as a span, it keeps pointer and length.
template <class Array, class T>
class ArrayCommands : public Memory {
    using Internals = detail::Internals;

public:
    using value_type = T;

    [[nodiscard]] std::size_t len() const noexcept { return size_bytes() / sizeof(T); }
    [[nodiscard]] std::size_t size() const noexcept { return len(); }
    [[nodiscard]] bool empty() const noexcept { return len() == 0; }

    template <LastingHostRange<T> Range>
    ReadCmd read(Range&& dst) const {
        return reader()(detail::HostData::of<T>(std::forward<Range>(dst)));
    }

    template <HostRange<T> Range = std::vector<T>>
    WriteCmd write(Range&& src) const {
        return Internals::make<WriteCmd>(
            detail::make_transfer(*this, sizeof(T), detail::Direction::to_device,
                                  detail::HostData::of<T>(std::forward<Range>(src))));
    }

    FillCmd fill(const T& value) const {
        return Internals::make<FillCmd>(detail::make_fill(*this, detail::bytes_of(value)));
    }

    CopyCmd copy(const Array& dst) const {
        return Internals::make<CopyCmd>(detail::make_copy(*this, dst, sizeof(T)));
    }
    CopyCmd copy(const Array& dst, std::size_t dst_offset, std::size_t len) const {
        return copy(dst).dst_offset(dst_offset).len(len);
    }

    MapCmd<T> map() const { return Internals::make<MapCmd<T>>(detail::make_map(*this, sizeof(T))); }

    MigrateCmd migrate() const { return Internals::make<MigrateCmd>(detail::make_migrate(*this)); }

    /// All the elements. Blocks.
    [[nodiscard]] std::vector<T> read_vec(const Queue& queue = {}, Site site = Site::current()) const {
        return detail::read_vec<T>(len(), reader(), queue, site);
    }
    Future<std::vector<T>> read_vec_async(const Queue& queue = {}, Site site = Site::current()) const {
        return detail::read_vec_async<T>(len(), reader(), queue, site);
    }

    /// `count` elements from `offset` on. Blocks. Throws Error if they pass the end. They are templates so
    /// that `{}` still means no queue.
    template <std::convertible_to<std::size_t> Offset>
    [[nodiscard]] std::vector<T> read_vec(Offset offset, std::size_t count, const Queue& queue = {},
                                          Site site = Site::current()) const {
        detail::check_read(*this, sizeof(T), static_cast<std::size_t>(offset), count, site);
        return detail::read_vec<T>(count, reader(static_cast<std::size_t>(offset)), queue, site);
    }
    template <std::convertible_to<std::size_t> Offset>
    Future<std::vector<T>> read_vec_async(Offset offset, std::size_t count, const Queue& queue = {},
                                          Site site = Site::current()) const {
        detail::check_read(*this, sizeof(T), static_cast<std::size_t>(offset), count, site);
        return detail::read_vec_async<T>(count, reader(static_cast<std::size_t>(offset)), queue, site);
    }

    /// The element at `index`. Blocks. Throws Error if there is none.
    [[nodiscard]] T read_at(std::size_t index, const Queue& queue = {}, Site site = Site::current()) const {
        T value = detail::zeroed<T>();
        detail::on(queue, reader(index)(detail::HostData::owned(detail::bytes_of(value), nullptr))).enq(site);
        return value;
    }
    Future<T> read_at_async(std::size_t index, const Queue& queue = {}, Site site = Site::current()) const {
        const auto slot = detail::make_value_slot<T>();
        auto host =
            detail::HostData::owned(detail::bytes_of(slot->value.emplace(detail::zeroed<T>())), slot.get());
        auto done = detail::on(queue, reader(index)(std::move(host))).enq_async(site);
        return Internals::make<Future<T>>(std::move(Internals::state(done)), slot);
    }

    /// Reads from the start as many elements as both sides have, and gives that number. Blocks.
    template <LastingHostRange<T> Range>
    std::size_t read_some(Range&& dst, const Queue& queue = {}, Site site = Site::current()) const {
        const std::size_t count = fitting(dst);
        detail::on(queue, read(std::forward<Range>(dst))).len(count).enq(site);
        return count;
    }
    template <LastingHostRange<T> Range>
    Future<std::size_t> read_some_async(Range&& dst, const Queue& queue = {},
                                        Site site = Site::current()) const {
        const std::size_t count = fitting(dst);
        return giving(count, detail::on(queue, read(std::forward<Range>(dst))).len(count).enq_async(site));
    }

    /// Writes to the start as many elements as both sides have, and gives that number. Blocks.
    template <HostRange<T> Range>
    std::size_t write_some(Range&& src, const Queue& queue = {}, Site site = Site::current()) const {
        const std::size_t count = fitting(src);
        detail::on(queue, write(std::forward<Range>(src))).len(count).enq(site);
        return count;
    }
    template <HostRange<T> Range>
    Future<std::size_t> write_some_async(Range&& src, const Queue& queue = {},
                                         Site site = Site::current()) const {
        const std::size_t count = fitting(src);
        return giving(count, detail::on(queue, write(std::forward<Range>(src))).len(count).enq_async(site));
    }

protected:
    ArrayCommands() = default;
    explicit ArrayCommands(Memory memory) : Memory(std::move(memory)) {}

private:
    [[nodiscard]] auto reader(std::size_t offset = 0) const {
        return [this, offset](detail::HostData host) {
            return Internals::make<ReadCmd>(
                       detail::make_transfer(*this, sizeof(T), detail::Direction::to_host, std::move(host)))
                .offset(offset);
        };
    }

    [[nodiscard]] std::size_t fitting(std::span<const T> host) const noexcept {
        return host.size() < len() ? host.size() : len();
    }

    static Future<std::size_t> giving(std::size_t count, Future<void> done) {
        return detail::future_of(std::move(Internals::state(done)), count);
    }
};

} // namespace oclpp
