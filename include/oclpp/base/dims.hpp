#pragma once

#include <oclpp/base/error.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <iosfwd>

namespace oclpp {

/// A size or a position in one, two or three dimensions: `n`, `{w, h}` or `{w, h, d}`.
class OCLPP_API Dims {
public:
    /// No dimensions: "not given".
    constexpr Dims() = default;

    /// From integers of any type. Throws Error if one is negative.
    template <std::integral... Sizes>
        requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3 && (!std::same_as<Sizes, bool> && ...))
    OCLPP_INLINE constexpr Dims(Sizes... sizes) : sizes_{checked(sizes)...}, rank_(sizeof...(Sizes)) {}

    /// The number of dimensions, 0 to 3.
    [[nodiscard]] constexpr std::size_t rank() const noexcept { return rank_; }
    /// The value along `axis`. Throws Error unless `axis < rank()`.
    [[nodiscard]] constexpr std::size_t operator[](std::size_t axis) const {
        if (axis >= rank_) {
            refuse_axis(axis);
        }
        return sizes_[axis];
    }
    /// All three values, with `missing` beyond the rank.
    [[nodiscard]] constexpr std::array<std::size_t, 3> padded(std::size_t missing) const noexcept {
        return {rank_ > 0 ? sizes_[0] : missing, rank_ > 1 ? sizes_[1] : missing,
                rank_ > 2 ? sizes_[2] : missing};
    }
    /// The product of the values; 0 with no dimensions. Throws Error if it overflows.
    [[nodiscard]] std::size_t len() const;

    OCLPP_INLINE friend constexpr bool operator==(const Dims& a, const Dims& b) noexcept {
        return a.rank_ == b.rank_ && a.sizes_[0] == b.sizes_[0] &&
               (b.rank_ < 2 || a.sizes_[1] == b.sizes_[1]) && (b.rank_ < 3 || a.sizes_[2] == b.sizes_[2]);
    }

private:
    template <class Size>
    OCLPP_INLINE static constexpr std::size_t checked(Size size) {
        if constexpr (std::signed_integral<Size>) {
            if (size < 0) {
                refuse_negative(size);
            }
        }
        return static_cast<std::size_t>(size);
    }
    [[noreturn]] static void refuse_negative(long long size);
    [[noreturn]] void refuse_axis(std::size_t axis) const;

    std::array<std::size_t, 3> sizes_{};
    std::size_t rank_ = 0;
};

/// "1024", "640x480", or "none".
OCLPP_API std::string to_string(const Dims& dims);
OCLPP_API std::ostream& operator<<(std::ostream& out, const Dims& dims);

} // namespace oclpp
