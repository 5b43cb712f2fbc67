#pragma once

#include <oclpp/program/program.hpp>

#include <initializer_list>

namespace oclpp {
namespace detail {

/// A struct, or a member of one, on the host. All is in bytes.
struct HostLayout {
    std::string_view name;
    std::size_t size = 0;
    /// A struct's alignment, or a member's offset.
    std::size_t place = 0;
};

OCLPP_API void compare_layouts(const Program& program, const HostLayout& whole,
                               const std::vector<HostLayout>& members, Site site);

} // namespace detail

/// A member of the host's `T`, with its name in the kernel's source: `{"mass", &Particle::mass}`.
template <class T>
struct LayoutMember : detail::HostLayout {
    template <class M, class Owner>
        requires std::is_base_of_v<Owner, T>
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a member may be a pointer
    LayoutMember(std::string_view device_name, M Owner::* member) : HostLayout{device_name, sizeof(M)} {
        const std::vector<T> one(1, detail::zeroed<T>());
        place = static_cast<std::size_t>(reinterpret_cast<const std::byte*>(&(one.front().*member)) -
                                         reinterpret_cast<const std::byte*>(one.data()));
    }
};

/// Compares the size and alignment of `T`, and the offset and size of each of `members`, with those of the
/// type that the program's source calls `type_name` ("Particle", "struct node"), on each of its devices and
/// in each linked object that has it. It builds and runs a small probe.
///
/// Throws Error, listing every difference; BuildError if the source has no such type or member; and
/// Unsupported for a program that was not built from source.
template <Element T>
void check_layout(const Program& program, std::string_view type_name,
                  std::initializer_list<LayoutMember<T>> members = {}, Site site = Site::current()) {
    detail::compare_layouts(program, {type_name, sizeof(T), alignof(T)}, {members.begin(), members.end()},
                            site);
}

} // namespace oclpp
