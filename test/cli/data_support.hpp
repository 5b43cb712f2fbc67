#pragma once

#include "data/array.hpp"
#include "support/support.hpp"

namespace oclpp::test {

template <class T>
std::vector<T> numbers_of(const data::Array& array) {
    REQUIRE(array.scalar == element_type<T>().scalar);
    std::vector<T> numbers(array.count());
    array.read(std::as_writable_bytes(std::span(numbers)));
    return numbers;
}

/// `numbers` must outlive it.
template <class T>
data::Array array_of(const std::vector<T>& numbers) {
    return {
        "x", element_type<T>().scalar, {numbers.size()}, data::reader_of(std::as_bytes(std::span(numbers)))};
}

/// Checks that `action` throws a DataError whose message holds `part`.
template <class Action>
void check_refused(Action action, const std::string& part) {
    check_parts(thrown<data::DataError>(action), {part});
}

} // namespace oclpp::test
