#pragma once

#include <oclpp/base/element.hpp>
#include <oclpp/flow/marks.hpp>

#include <span>
#include <tuple>

namespace oclpp {

/// Specialise this, with a `lend_members` like a class's own, to lend a type that you can't change.
template <class T>
struct LendTraits {};

namespace detail {

template <class T>
concept ListsMembers = requires { LendTraits<T>::lend_members; } || requires { T::lend_members; };

template <ListsMembers T>
constexpr auto members_of() {
    if constexpr (requires { LendTraits<T>::lend_members; }) {
        return LendTraits<T>::lend_members;
    } else {
        return T::lend_members;
    }
}

template <class T>
using RangeElement = typename decltype(std::span(std::declval<T&>()))::value_type;

template <class T>
concept LentRange = !ListsMembers<T> && requires { typename RangeElement<T>; };

/// One entry of a `lend_members`.
template <class Entry>
struct MemberEntry;

template <class Value, class Owner>
struct MemberEntry<Value Owner::*> {
    using Type = std::remove_cv_t<Value>;
    static constexpr Travel way = Travel::unmarked;
    static constexpr auto pointer(Value Owner::* entry) { return entry; }
};

template <Travel Way, class Pointer>
struct MemberEntry<Marked<Way, Pointer>> {
    using Type = typename MemberEntry<std::remove_cvref_t<Pointer>>::Type;
    static constexpr Travel way = Way;
    static constexpr auto pointer(const Marked<Way, Pointer>& entry) { return entry.target; }
};

/// A mark on a struct holds for the members that have none of their own.
constexpr Travel inherited(Travel own, Travel outer) {
    return own != Travel::unmarked ? own : outer;
}

constexpr bool goes_by_pointer(Travel way) {
    return way == Travel::in_out || way == Travel::output_only;
}

/// The number of kernel parameters that a lent `T` fills.
template <class T, Travel Way>
constexpr std::size_t param_count() {
    static_assert(
        !is_marked<T>,
        "only lend_mut takes a marked value; elsewhere, mark a struct's members in its lend_members");
    if constexpr (ListsMembers<T>) {
        return std::apply(
            []<class... Entry>(const Entry&...) {
                return (std::size_t{0} + ... +
                        param_count<typename MemberEntry<Entry>::Type,
                                    inherited(MemberEntry<Entry>::way, Way)>());
            },
            members_of<T>());
    } else if constexpr (LentRange<T>) {
        static_assert(Element<RangeElement<T>>, "this range can't be lent: its elements must be trivially "
                                                "copyable, and neither bool nor pointers");
        return 2;
    } else {
        static_assert(
            Element<T>,
            "this type can't be lent: it must be a scalar (not bool or a pointer), a contiguous range, or a "
            "struct that lists its members in lend_members or through LendTraits");
        return 1;
    }
}

/// Calls `visit.template operator()<Way>(leaf)` for each scalar and range in `value`, in order.
template <Travel Way, class Value, class Visit>
void for_each_leaf(Value& value, Visit& visit) {
    using T = std::remove_cv_t<Value>;
    if constexpr (ListsMembers<T>) {
        std::apply(
            [&]<class... Entry>(const Entry&... entry) {
                (for_each_leaf<inherited(MemberEntry<Entry>::way, Way)>(
                     value.*MemberEntry<Entry>::pointer(entry), visit),
                 ...);
            },
            members_of<T>());
    } else {
        visit.template operator()<Way>(value);
    }
}

} // namespace detail
} // namespace oclpp
