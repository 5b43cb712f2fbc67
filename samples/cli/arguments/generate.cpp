#include "arguments/generate.hpp"

#include "data/scalars.hpp"

#include <random>

namespace oclpp::cli {
namespace {

using data::Plain;

/// `next(zero)` gives each number in turn.
template <class Next>
data::Array generate(Scalar scalar, data::Shape shape, Next next) {
    return {"generated data", scalar, std::move(shape), [scalar, next](std::span<std::byte> out) mutable {
                data::with_scalar(scalar, [&]<class T>(T zero) {
                    for (std::size_t i = 0; i < out.size() / sizeof(T); ++i) {
                        data::store(T(static_cast<Plain<T>>(next(zero))), out.data(), i);
                    }
                });
            }};
}

} // namespace

data::Array counting_array(Scalar scalar, data::Shape shape) {
    return generate(scalar, std::move(shape), [count = std::size_t{0}](auto) mutable { return count++; });
}

data::Array random_array(Scalar scalar, data::Shape shape, unsigned seed) {
    return generate(scalar, std::move(shape), [random = std::mt19937_64(seed)]<class T>(T) mutable {
        if constexpr (std::integral<T>) {
            return random();
        } else {
            // No more bits than the type holds, so that none rounds up to 1.
            constexpr int bits = std::same_as<T, half> ? 11 : std::numeric_limits<Plain<T>>::digits;
            return static_cast<double>(random() >> (64 - bits)) /
                   static_cast<double>(std::uint64_t{1} << bits);
        }
    });
}

} // namespace oclpp::cli
