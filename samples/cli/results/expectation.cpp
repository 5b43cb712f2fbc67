#include "results/expectation.hpp"

#include "arguments/describe.hpp"
#include "data/scalars.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace oclpp::cli {
namespace {

/// The least tolerance that lets `got` pass for `wanted`.
template <class T>
double error_of(T got, T wanted) {
    if constexpr (std::integral<T>) {
        return static_cast<double>(static_cast<std::uint64_t>(std::max(got, wanted)) -
                                   static_cast<std::uint64_t>(std::min(got, wanted)));
    } else if (std::isfinite(got) && std::isfinite(wanted)) {
        return std::abs(double{got} - double{wanted}) / std::max(1.0, std::abs(double{wanted}));
    } else {
        return got == wanted || (std::isnan(got) && std::isnan(wanted))
                   ? 0
                   : std::numeric_limits<double>::infinity();
    }
}

/// The differences between the blocks of an array and those that were expected.
class Differences {
public:
    Differences(const DeviceArray& array, double tolerance)
        : array_(array), tolerance_(is_struct() ? 0 : tolerance) {}

    /// `T` is the type of the numbers, and `first` the index of the block's first element.
    template <class T>
    void add(std::size_t first, std::span<const std::byte> got, std::span<const std::byte> wanted) {
        const std::size_t size = array_.type.size;
        for (std::size_t at = 0; at < got.size(); at += size) {
            bool differs = false;
            for (std::size_t part = 0; part < parts(); ++part) {
                const auto ours = static_cast<data::Plain<T>>(data::load<T>(&got[at], part));
                const auto theirs = static_cast<data::Plain<T>>(data::load<T>(&wanted[at], part));
                const double error = error_of(ours, theirs);
                largest_error_ = std::max(largest_error_, error);
                differs = differs || error > tolerance_;
                if (differs && first_.empty()) {
                    first_ = fmt::format("{}, which is {} but should be {}", place(first + (at / size), part),
                                         +ours, +theirs);
                }
            }
            count_ += differs ? 1 : 0;
        }
    }

    [[nodiscard]] Comparison result(const std::string& expected) const {
        Comparison comparison{array_.name, expected, array_.len(), count_};
        if (count_ != 0) {
            comparison.mismatch =
                fmt::format("{} differs from '{}' in {} of {} elements; the first is {}{}", array_.name,
                            expected, count_, array_.len(), first_,
                            is_struct() ? "" : fmt::format(". The largest error is {:.3g}", largest_error_));
        }
        return comparison;
    }

private:
    [[nodiscard]] bool is_struct() const { return array_.type.scalar == Scalar::other; }
    [[nodiscard]] std::size_t parts() const { return is_struct() ? array_.type.size : array_.type.width; }

    [[nodiscard]] std::string place(std::size_t element, std::size_t part) const {
        const data::Shape shape = array_.element_shape();
        return fmt::format(
            "element {}{}{}", element, shape.size() > 1 ? ", at " + data::place_text(shape, element) : "",
            parts() > 1 ? fmt::format(", {} {}", is_struct() ? "byte" : "component", part) : "");
    }

    const DeviceArray& array_;
    double tolerance_;
    std::size_t count_ = 0;
    double largest_error_ = 0;
    std::string first_;
};

DeviceArray describe_like(const DeviceArray& array, const Source& source) {
    return array.layout ? describe_image(array.name, array.layout->kind, source,
                                         sampled_of(array.layout->format), array.layout->format)
                        : describe_buffer(array.name, array.type, source);
}

std::string size_text(const DeviceArray& array) {
    return array.layout ? to_string(array.layout->extent) + " pixels"
                        : fmt::format("{} elements", array.len());
}

} // namespace

Expectation::Expectation(const DeviceArray& array, const std::string& value, const Source& source)
    : value_(value), expected_(describe_like(array, source)) {
    if (size_text(expected_) != size_text(array)) {
        throw data::DataError(fmt::format("--expect: '{}' has {}, but {} has {}", value, size_text(expected_),
                                          array.name, size_text(array)));
    }
}

Comparison Expectation::compare(const DeviceArrays& arrays, double tolerance) const {
    const DeviceArray& array = arrays.at(expected_.name);
    Differences differences(array, tolerance);
    std::vector<std::byte> wanted;
    data::for_each_block(array.bytes(), array.type.size,
                         [&](std::size_t offset, std::span<const std::byte> got) {
                             // Zeros have no reader.
                             wanted.resize(got.size());
                             if (expected_.contents.read) {
                                 expected_.contents.read(wanted);
                             }
                             if (!std::ranges::equal(got, wanted)) {
                                 data::with_scalar(array.type.scalar, [&]<class T>(T) {
                                     differences.add<T>(offset / array.type.size, got, wanted);
                                 });
                             }
                         });
    return differences.result(value_);
}

} // namespace oclpp::cli
