#include "data/convert.hpp"
#include "data_support.hpp"

#include <cmath>
#include <limits>

namespace oclpp::test {
namespace {

template <class To, class From>
To as(From value) {
    return numbers_of<To>(converted(array_of(std::vector{value}), element_type<To>().scalar))[0];
}

TEST_CASE("numbers convert if no more than rounding changes them") {
    CHECK(as<float>(0.1) == 0.1F);
    CHECK(as<float>(16777217) == 16777216.0F);
    CHECK(as<uchar>(255.0) == 255);
    CHECK(as<std::int64_t>(-0x1p63) == std::numeric_limits<std::int64_t>::min());
    CHECK(static_cast<float>(as<half>(65504)) == 65504);
    // A float would round these to the tie between two halves.
    CHECK(static_cast<float>(as<half>(2049.00001)) == 2050);
    CHECK(static_cast<float>(as<half>(2050.99999)) == 2050);
    CHECK(std::isnan(as<float>(std::nan(""))));
}

TEST_CASE("any other change is refused with both types") {
    check_refused([] { as<int>(0.5); },
                  "holds double (float64), but int (int32) is needed, and the value 0.5");
    check_refused([] { as<uint>(-1); }, "value -1");
    check_refused([] { as<std::int64_t>(0x1p63); }, "would change");
    check_refused([] { as<std::int64_t>(~std::uint64_t{0}); }, "would change");
    check_refused([] { as<int>(std::nan("")); }, "value nan");
    check_refused([] { as<float>(1e39); }, "would change");
    check_refused([] { as<float>(1e-60); }, "would change");
    check_refused([] { as<half>(65536); }, "would change");
}

TEST_CASE("a refusal gives the place, also beyond the first block") {
    std::vector<int> numbers(std::size_t{3} << 20U);
    numbers.back() = 1 << 20;
    data::Array array = array_of(numbers);
    array.shape = {1U << 20U, 3};
    check_refused([&] { numbers_of<short>(converted(array, Scalar::i16)); }, "at [1048575, 2]");
}

} // namespace
} // namespace oclpp::test
