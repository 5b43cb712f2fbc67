#pragma once

#include "measure/task.hpp"

#include <cmath>
#include <iomanip>
#include <limits>
#include <numeric>

namespace oclpp::measure {

/// A sum, more exact than a device's, and the size of its terms, which bounds a device's rounding errors.
struct ExactSum {
    void add(long double term) {
        value += term;
        magnitude += std::abs(term);
    }

    long double value = 0;
    long double magnitude = 0;
};

/// Compares a device's numbers with the host's, and keeps the first mismatch.
class Judge {
public:
    explicit Judge(std::size_t total) : verdict_{{}, 0, total} {}

    /// Checks that both have the same bits.
    template <class T>
    void same(std::string_view name, std::size_t index, T got, T expected) {
        using Bytes = std::array<char, sizeof(T)>;
        note(std::bit_cast<Bytes>(got) == std::bit_cast<Bytes>(expected), name, index, got, expected);
    }

    /// Checks that `got` is off by no more than what so many `roundings` of a `T` can do, and `slack`. A sum
    /// that may overflow, or has a term that is not finite, may be anything that is not finite.
    template <std::floating_point T>
    void close(std::string_view name, std::size_t index, T got, const ExactSum& sum, std::size_t roundings,
               long double slack = 0) {
        using Limits = std::numeric_limits<T>;
        // A device may flush what is below the least normal number.
        const long double each = (sum.magnitude * Limits::epsilon()) + (Limits::min)();
        const bool right = std::isfinite(got) ? std::isfinite(sum.value) &&
                                                    std::abs(got - sum.value) <=
                                                        (each * static_cast<long double>(roundings)) + slack
                                              : !(sum.magnitude <= (Limits::max)());
        note(right, name, index, got, static_cast<T>(sum.value));
    }

    /// Records a mismatch that is no comparison of two numbers.
    void fail(const std::string& why) {
        if (verdict_.mismatch.empty()) {
            verdict_.mismatch = why;
        }
    }

    template <class T>
    void note(bool right, std::string_view name, std::size_t index, T got, T expected) {
        ++verdict_.checked;
        if (!right && verdict_.mismatch.empty()) {
            fail(text(std::setprecision(std::numeric_limits<T>::max_digits10), name, '[', index, "] is ",
                      +got, ", not ", +expected));
        }
    }

    [[nodiscard]] const Verdict& verdict() const { return verdict_; }

private:
    Verdict verdict_;
};

/// Calls `check(index)` for all below `count`. If that would take long, at `cost` steps each, it does so for
/// evenly spread ones, among them the last.
template <class Check>
void for_spread(std::size_t count, std::size_t cost, Check check) {
    constexpr double affordable = 1 << 25;
    auto stride =
        static_cast<std::size_t>(static_cast<double>(count) * static_cast<double>(cost) / affordable) + 1;
    // A stride that shares a factor with the length of a row would miss whole columns.
    while (count != 0 && std::gcd(stride, count) != 1) {
        ++stride;
    }
    for (std::size_t index = (count - 1) % stride; index < count; index += stride) {
        check(index);
    }
}

} // namespace oclpp::measure
