#pragma once

#include <oclpp/base/dims.hpp>

#include <cstdint>

namespace oclpp {
namespace detail {

/// What was said about a launch, and what of that differs from the last launch made with this object.
struct LaunchSettings {
    // Bits of `given`.
    static constexpr unsigned has_global = 1U << 0U;
    static constexpr unsigned has_groups = 1U << 1U;
    static constexpr unsigned has_for_each = 1U << 2U;
    static constexpr unsigned has_extent = has_global | has_groups | has_for_each;
    static constexpr unsigned has_local = 1U << 3U;
    static constexpr unsigned has_offset = 1U << 4U;
    static constexpr unsigned has_args = 1U << 5U;
    static constexpr unsigned has_named_or_reached = 1U << 6U;
    static constexpr unsigned has_arg_groups = 1U << 7U;

    // Bits of `changed`. Above these two, each stands for the value of one argument.
    /// Something has changed that has no bit of its own.
    static constexpr std::uint64_t reshaped = 1;
    static constexpr std::uint64_t resized = 2;
    static constexpr unsigned first_arg_bit = 2;
    static constexpr std::size_t counted_args = 64 - first_arg_bit;
    static constexpr std::uint64_t bit_of(std::size_t index) {
        return index < counted_args ? std::uint64_t{1} << (first_arg_bit + index) : reshaped;
    }

    OCLPP_INLINE void set(Dims& field, const Dims& value, unsigned bit, unsigned replaces = 0) {
        given = (given & ~replaces) | bit;
        if (field != value) [[unlikely]] {
            field = value;
            changed |= replaces == has_extent ? resized : reshaped;
        }
    }

    unsigned given = 0;
    /// Cleared by a launch, under its queue's lock.
    mutable std::uint64_t changed = reshaped;
    Dims extent;
    Dims local;
    Dims offset;
};

} // namespace detail

/// The work sizes of a launch, or the defaults of a kernel. Of `global_work_size`, `groups` and `for_each`,
/// the last one given counts. A size of zero launches nothing.
template <class Derived>
class WorkSizeOptions {
    using Settings = detail::LaunchSettings;

public:
    /// The number of work-items.
    OCLPP_INLINE Derived& global_work_size(const Dims& size) & {
        return set_extent(size, Settings::has_global);
    }
    OCLPP_INLINE Derived global_work_size(const Dims& size) && { return std::move(global_work_size(size)); }

    /// The number of work-groups, each of the local size.
    OCLPP_INLINE Derived& groups(const Dims& count) & { return set_extent(count, Settings::has_groups); }
    OCLPP_INLINE Derived groups(const Dims& count) && { return std::move(groups(count)); }

    /// Runs `count` independent items, fast for any count. If the kernel uses no work-item function but
    /// `get_global_id`, it is launched as whole groups and a tail; otherwise once. It can't be combined with
    /// a local size or Local arguments.
    OCLPP_INLINE Derived& for_each(const Dims& count) & { return set_extent(count, Settings::has_for_each); }
    OCLPP_INLINE Derived for_each(const Dims& count) && { return std::move(for_each(count)); }

    /// The size of a work-group, which must divide the global size. By default the kernel's
    /// `reqd_work_group_size`, else the driver's choice.
    OCLPP_INLINE Derived& local_work_size(const Dims& size) & {
        return set(&Settings::local, size, Settings::has_local);
    }
    OCLPP_INLINE Derived local_work_size(const Dims& size) && { return std::move(local_work_size(size)); }

    /// The global id of the first work-item.
    OCLPP_INLINE Derived& global_work_offset(const Dims& first) & {
        return set(&Settings::offset, first, Settings::has_offset);
    }
    OCLPP_INLINE Derived global_work_offset(const Dims& first) && {
        return std::move(global_work_offset(first));
    }

protected:
    WorkSizeOptions() = default;

private:
    OCLPP_INLINE Derived& set(Dims Settings::* field, const Dims& value, unsigned bit,
                              unsigned replaces = 0) {
        auto& derived = static_cast<Derived&>(*this);
        Settings& settings = derived.settings();
        settings.set(settings.*field, value, bit, replaces);
        return derived;
    }
    OCLPP_INLINE Derived& set_extent(const Dims& value, unsigned bit) {
        return set(&Settings::extent, value, bit, Settings::has_extent);
    }
};

} // namespace oclpp
