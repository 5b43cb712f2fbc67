#pragma once

// The name of an instance, such as "axpy<double, 16>", worked out by the compiler.

#include <oclpp/base/element.hpp>

#include <utility>

namespace oclpp {
namespace offload {

/// An integer parameter of a generic kernel. Only its value counts, and `true` is 1.
template <auto Value>
    requires std::integral<decltype(Value)> || std::is_enum_v<decltype(Value)>
struct constant {}; // NOLINT(readability-identifier-naming): it reads as a value

/// Specialise it to give a struct as a parameter: the name of the typedef that the kernel's source has for
/// it.
template <class T>
inline constexpr std::string_view type_name = {};

} // namespace offload

namespace detail {

/// A string as a template argument.
template <std::size_t Size>
struct FixedString {
    constexpr FixedString() = default;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a literal is one
    constexpr FixedString(const char (&literal)[Size]) {
        for (std::size_t i = 0; i < Size; ++i) {
            text[i] = literal[i];
        }
    }
    [[nodiscard]] constexpr std::string_view view() const noexcept { return {text, Size - 1}; }

    // NOLINTNEXTLINE(modernize-avoid-c-arrays): compilers print this as a string in their messages
    char text[Size] = {};
};

/// The most characters in an instance's name.
inline constexpr std::size_t instance_name_limit = 1000;

/// What stands before an instance's name in an object file. A zero byte ends the name.
inline constexpr std::string_view instance_marker = "\x01oclpp-offload-1\x01";

constexpr bool is_identifier(std::string_view text) noexcept {
    return !text.empty() && (text.front() < '0' || text.front() > '9') &&
           text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
               std::string_view::npos;
}

template <class T>
inline constexpr bool is_constant = false;
template <auto Value>
inline constexpr bool is_constant<offload::constant<Value>> = true;

class NameWriter {
public:
    constexpr NameWriter& text(std::string_view part) {
        for (const char c : part) {
            text_.at(size_++) = c;
        }
        return *this;
    }

    template <class T>
    constexpr void parameter() {
        if constexpr (is_constant<T>) {
            value(T());
        } else if constexpr (!offload::type_name<T>.empty()) {
            static_assert(is_identifier(offload::type_name<T>),
                          "oclpp: offload::type_name must be one word, such as a typedef's name");
            text(offload::type_name<T>);
        } else if constexpr (Element<T>) {
            constexpr ElementType type = element_type<T>();
            static_assert(type.scalar != Scalar::other,
                          "oclpp: OpenCL C has no name for this type; specialise offload::type_name for it");
            text(scalar_names.at(static_cast<std::size_t>(type.scalar)));
            if (type.width != 1) {
                digits(type.width);
            }
        } else {
            static_assert(
                Element<T>,
                "oclpp: a kernel's parameter is a type that device memory can hold, or an offload::constant");
        }
    }

    [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
    template <std::size_t Size>
    [[nodiscard]] constexpr FixedString<Size + 1> fixed() const {
        FixedString<Size + 1> result;
        for (std::size_t i = 0; i < Size; ++i) {
            result.text[i] = text_.at(i);
        }
        return result;
    }

private:
    template <auto Value>
    constexpr void value(offload::constant<Value> /*constant*/) {
        if constexpr (std::is_enum_v<decltype(Value)>) {
            value(offload::constant<static_cast<std::underlying_type_t<decltype(Value)>>(Value)>());
        } else if constexpr (std::cmp_less(+Value, 0)) {
            text("-").digits(0 - static_cast<std::uint64_t>(+Value));
        } else {
            digits(static_cast<std::uint64_t>(Value));
        }
    }

    constexpr void digits(std::uint64_t number) {
        std::uint64_t unit = 1;
        while (number / unit >= 10) {
            unit *= 10;
        }
        for (; unit != 0; unit /= 10) {
            text_.at(size_++) = static_cast<char>('0' + (number / unit % 10));
        }
    }

    std::array<char, instance_marker.size() + instance_name_limit> text_{};
    std::size_t size_ = 0;
};

template <FixedString Name, class... Parameters>
consteval NameWriter write_instance_name() {
    static_assert(is_identifier(Name.view()), "oclpp: this is not the name of a kernel function");
    NameWriter name;
    name.text(Name.view());
    if constexpr (sizeof...(Parameters) != 0) {
        std::string_view separator = "<";
        (name.text(std::exchange(separator, ", ")).parameter<Parameters>(), ...);
        name.text(">");
    }
    return name;
}

template <FixedString Name, class... Parameters>
inline constexpr auto instance_name =
    write_instance_name<Name, Parameters...>()
        .template fixed<write_instance_name<Name, Parameters...>().size()>();

template <std::size_t Size>
consteval auto marked(const FixedString<Size>& instance) {
    return NameWriter()
        .text(instance_marker)
        .text(instance.view())
        .template fixed<instance_marker.size() + Size - 1>();
}

} // namespace detail
} // namespace oclpp
