#pragma once

#include <cerrno>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <string>

namespace oclpp::data {

/// `std::from_chars`, which libc++ has for floating-point numbers only from release 20 on.
template <class T>
std::from_chars_result from_chars(std::string_view text, T& value) {
    if constexpr (requires { std::from_chars(nullptr, nullptr, value); }) {
        return std::from_chars(text.data(), text.data() + text.size(), value);
    } else {
        // strtod takes several times as long. It would also accept blanks, a plus sign and hexadecimal.
        const std::string number(
            text.substr(0, text.starts_with('+') ? 0 : text.find_first_of("xX \t\n\v\f\r")));
        char* end = nullptr;
        errno = 0;
        if constexpr (std::same_as<T, float>) {
            value = std::strtof(number.c_str(), &end);
        } else {
            value = std::strtod(number.c_str(), &end);
        }
        const bool in_range = errno != ERANGE || (value != 0 && std::isfinite(value));
        const std::errc range_error = in_range ? std::errc() : std::errc::result_out_of_range;
        return {text.data() + (end - number.c_str()),
                end == number.c_str() ? std::errc::invalid_argument : range_error};
    }
}

} // namespace oclpp::data
