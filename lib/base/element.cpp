#include "base/half_bits.hpp"
#include "base/text.hpp"

#include <oclpp/base/element.hpp>

#include <ostream>

namespace oclpp {
namespace {

/// In the order of Scalar.
constexpr std::array<std::size_t, detail::scalar_names.size()> scalar_sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

} // namespace

std::optional<ElementType> ElementType::named(std::string_view name) {
    for (std::size_t i = 0; i < scalar_sizes.size(); ++i) {
        if (!name.starts_with(detail::scalar_names[i])) {
            continue;
        }
        for (const unsigned width : {1U, 2U, 3U, 4U, 8U, 16U}) {
            const ElementType type{static_cast<Scalar>(i), static_cast<std::uint8_t>(width),
                                   scalar_sizes[i] * std::bit_ceil(width)};
            if (type.name() == name) {
                return type;
            }
        }
    }
    return std::nullopt;
}

std::string ElementType::name() const {
    if (scalar == Scalar::other) {
        return "a struct of " + detail::counted(size, "byte");
    }
    return detail::cat(detail::scalar_names.at(static_cast<std::size_t>(scalar)),
                       width == 1 ? "" : std::to_string(width));
}

half::half(float value) noexcept : bits(detail::half_bits(value)) {}

half::operator float() const noexcept {
    return detail::half_value(bits);
}

std::ostream& operator<<(std::ostream& out, half value) {
    return out << static_cast<float>(value);
}

} // namespace oclpp
