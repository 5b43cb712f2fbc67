#pragma once

#include <oclpp/flow/lendable.hpp>
#include <oclpp/program/arg_set.hpp>

namespace oclpp {

/// The device's view of a lent `T`. In `args()` it stands for its members, in order: a scalar by value, one
/// marked `in_out` or `output_only` as a pointer, and a range as a pointer and a `ulong` length.
template <class T, Travel Way = Travel::unmarked>
class Lent : public detail::ArgGroup {
public:
    /// The view of one member, for a kernel that wants no others: `lent.template member<&Body::pos>()`.
    template <auto Pointer>
        requires detail::ListsMembers<T>
    [[nodiscard]] auto member() const {
        return find<Pointer, 0, 0>();
    }

    /// A range's memory on the device, with the stream as its default queue.
    [[nodiscard]] auto buffer() const
        requires detail::LentRange<T>
    {
        using detail::Internals;
        return Internals::make<Buffer<detail::RangeElement<T>>>(
            Internals::make<Memory>(detail::Ref<detail::MemoryHead>(
                                        static_cast<detail::MemoryHead*>(flattened().front().object.get())),
                                    queue_));
    }
    /// A range's number of elements.
    [[nodiscard]] std::size_t len() const
        requires detail::LentRange<T>
    {
        return buffer().len();
    }

private:
    friend detail::Internals;

    Lent(Queue queue, std::span<const detail::Arg> args) : ArgGroup(args), queue_(std::move(queue)) {}

    template <auto Pointer, std::size_t Index, std::size_t First>
    auto find() const {
        constexpr auto members = detail::members_of<T>();
        static_assert(Index < std::tuple_size_v<decltype(members)>, "this member is not in lend_members");
        using Entry =
            detail::MemberEntry<std::remove_const_t<std::tuple_element_t<Index, decltype(members)>>>;
        constexpr Travel way = detail::inherited(Entry::way, Way);
        constexpr std::size_t count = detail::param_count<typename Entry::Type, way>();
        if constexpr (same_member(Entry::pointer(std::get<Index>(members)), Pointer)) {
            return detail::Internals::make<Lent<typename Entry::Type, way>>(
                queue_, flattened().subspan(First, count));
        } else {
            return find<Pointer, Index + 1, First + count>();
        }
    }

    template <class A, class B>
    static constexpr bool same_member([[maybe_unused]] A a, [[maybe_unused]] B b) {
        if constexpr (std::same_as<A, B>) {
            return a == b;
        } else {
            return false;
        }
    }

    Queue queue_;
};

} // namespace oclpp
