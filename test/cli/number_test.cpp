// The numbers of the command line.
#include "arguments/numbers.hpp"
#include "options.hpp"
#include "support/support.hpp"

namespace oclpp::test {

using cli::parse_as;

TEST_CASE("a number may have one sign, which comes first") {
    CHECK(parse_as<int>("+5", "a") == 5);
    CHECK(parse_as<int>("-5", "a") == -5);
    CHECK(parse_as<int>("+0x10", "a") == 16);
    CHECK(parse_as<float>("-0.5f", "a") == -0.5F);
    CHECK_THROWS_WITH_AS(parse_as<int>("+-5", "a"), "a: '+-5' is not a number of type int", cli::UsageError);
    CHECK_THROWS_WITH(parse_as<int>("0x-5", "a"), "a: '0x-5' is not a number of type int");
    CHECK_THROWS_WITH(parse_as<float>("+-5", "a"), "a: '+-5' is not a number of type float");
}

TEST_CASE("a half is rounded, but not to zero or to infinity") {
    CHECK(parse_as<half>("0", "a").bits == 0);
    CHECK(parse_as<half>("6e-8", "a").bits == 1);
    CHECK(parse_as<half>("inf", "a").bits == 0x7C00);
    CHECK_THROWS_WITH(parse_as<half>("1e-10", "a"), "a: '1e-10' is outside the range of half");
    CHECK_THROWS_WITH(parse_as<half>("1e10", "a"), "a: '1e10' is outside the range of half");
}

} // namespace oclpp::test
