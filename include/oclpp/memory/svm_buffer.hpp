#pragma once

#include <oclpp/memory/array_commands.hpp>
#include <oclpp/memory/memory_builder.hpp>

namespace oclpp {

/// What shared virtual memory can hold: what a Buffer can, and pointers.
template <class T>
concept SvmElement = Element<T> || (std::is_pointer_v<T> && std::same_as<T, std::remove_cv_t<T>>);

template <SvmElement T>
class SvmBuffer;

namespace detail {

/// A pointer counts as the integer of its size.
template <SvmElement T>
constexpr ElementType svm_element_type() {
    return element_type<std::conditional_t<std::is_pointer_v<T>, std::uintptr_t, T>>();
}

OCLPP_API void* svm_address(const Memory& memory) noexcept;
OCLPP_API SvmGrain svm_grain(const Memory& memory);
OCLPP_API std::ostream& print_svm(std::ostream& out, const Memory& memory, const ElementType& element);

} // namespace detail

template <SvmElement T>
class [[nodiscard]] SvmBufferBuilder : public ArrayBuilder<SvmBufferBuilder<T>, T> {
public:
    /// `coarse` by default.
    SvmBufferBuilder& grain(SvmGrain grain) & {
        this->untyped_.grain(grain);
        return *this;
    }
    SvmBufferBuilder grain(SvmGrain grain) && { return std::move(this->grain(grain)); }

    /// Throws Unsupported if a device lacks that grain, and Error as a BufferBuilder does. Of the flags, only
    /// those for kernels' access apply.
    [[nodiscard]] SvmBuffer<T> build(Site site = Site::current()) const {
        return detail::Internals::make<SvmBuffer<T>>(
            this->untyped_.build_svm(detail::svm_element_type<T>(), alignof(T), site));
    }
};

/// An array of `T` in shared virtual memory, where host and kernels use the same addresses. It has a Buffer's
/// commands and is a kernel argument like one. Copies of the handle share the memory, which is freed once the
/// last is gone and the device is done with it. Its `handle()` is null, since it is no `cl_mem`.
template <SvmElement T>
class SvmBuffer : public ArrayCommands<SvmBuffer<T>, T>, public DefaultQueueSetter<SvmBuffer<T>> {
public:
    SvmBuffer() = default;
    [[nodiscard]] static SvmBufferBuilder<T> builder() { return {}; }

    /// The address of the first element; null for length zero. The host may follow it within a map, and with
    /// a fine grain whenever no command is using the memory.
    [[nodiscard]] T* data() const noexcept { return static_cast<T*>(detail::svm_address(*this)); }
    [[nodiscard]] SvmGrain grain() const { return detail::svm_grain(*this); }

    /// Offers every command.
    [[nodiscard]] ArrayCommands<SvmBuffer, T> cmd() const { return *this; }

    friend std::ostream& operator<<(std::ostream& out, const SvmBuffer& buffer) {
        return detail::print_svm(out, buffer, detail::svm_element_type<T>());
    }

private:
    friend detail::Internals;
    explicit SvmBuffer(Memory memory) : ArrayCommands<SvmBuffer, T>(std::move(memory)) {}
};

} // namespace oclpp
