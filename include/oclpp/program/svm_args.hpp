#pragma once

#include <oclpp/memory/svm_allocator.hpp>
#include <oclpp/memory/svm_buffer.hpp>
#include <oclpp/program/arg.hpp>

namespace oclpp {

/// Made by `svm_pointer`.
template <class T>
struct SvmPointer {
    T* address;
};

/// An address within an SvmBuffer or an SvmAllocator's memory, as a kernel argument; read-only if `T` is
/// const. The command keeps the whole allocation alive, and is ordered by it. Any other address but null is
/// an ArgError, unless given through `unchecked`.
template <class T>
    requires SvmElement<std::remove_const_t<T>>
[[nodiscard]] SvmPointer<T> svm_pointer(T* address) {
    return {address};
}

namespace detail {

/// Sets an Arg that holds no object to this address, and to the allocation that it is in.
OCLPP_API void store_svm_address(Arg& arg, const void* address);
OCLPP_API Arg arena_arg(const SvmArena& arena);

template <SvmElement T>
constexpr ArgType svm_arg_type(ArgKind kind, std::optional<Access> access = {}) {
    ArgType type = arg_type_for<std::conditional_t<std::is_pointer_v<T>, std::uintptr_t, T>>(kind);
    type.access = access;
    return type;
}

template <class T>
inline constexpr bool is_wrapper<SvmPointer<T>> = true;
template <class T>
inline constexpr bool is_svm_vector<SvmVector<T>> = true;

template <class T>
struct ArgTraits<SvmBuffer<T>> : ObjectArg {
    static constexpr ArgType type = svm_arg_type<T>(ArgKind::svm_buffer);
};

template <class T>
struct ArgTraits<SvmPointer<T>> {
    static constexpr ArgType type = svm_arg_type<std::remove_const_t<T>>(
        ArgKind::svm_address, std::is_const_v<T> ? std::optional(Access::read_only) : std::nullopt);
    static bool store(Arg& arg, const SvmPointer<T>& pointer) {
        store_svm_address(arg, static_cast<const void*>(pointer.address));
        return true;
    }
};

template <SvmElement T>
struct ArgTraits<SvmVector<T>> {
    static constexpr ArgType type = svm_arg_type<T>(ArgKind::svm_address);
    static bool store(Arg& arg, const SvmVector<T>& vector) {
        store_svm_address(arg, static_cast<const void*>(vector.data()));
        return true;
    }
};

} // namespace detail

/// What a kernel can reach through pointers: an SvmBuffer, an SvmVector, an `svm_pointer`'s allocation, or
/// all the memory of an SvmAllocator.
template <class T>
concept SvmTarget = std::derived_from<T, detail::SvmArena> ||
                    (detail::SingleArg<T> && detail::is_svm(detail::ArgTraits<T>::type.kind));

namespace detail {

template <SvmTarget T>
Arg target_arg(const T& target) {
    if constexpr (SingleArg<T>) {
        return make_arg(target);
    } else {
        return arena_arg(target);
    }
}

} // namespace detail
} // namespace oclpp
