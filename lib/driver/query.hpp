#pragma once

#include "base/check.hpp"
#include "driver/entries.hpp"

namespace oclpp::detail {

template <class T>
inline constexpr bool is_list = false;
template <class T>
inline constexpr bool is_list<std::vector<T>> = true;

/// A typed `clGet...Info` call; `keys` are its arguments up to the query's name. Strings come back trimmed.
template <class T, class Function, class... Keys>
T query(Function function, Keys... keys) {
    constexpr std::string_view call = "an information query";
    // NOLINTBEGIN(bugprone-sizeof-expression, bugprone-multi-level-implicit-pointer-conversion): handles
    if constexpr (std::same_as<T, std::string>) {
        const auto text = query<std::vector<char>>(function, keys...);
        return std::string(trimmed({text.data(), text.size()}));
    } else if constexpr (is_list<T>) {
        std::size_t bytes = 0;
        check(function(keys..., 0, nullptr, &bytes), call);
        T list(bytes / sizeof(typename T::value_type));
        if (!list.empty()) {
            check(function(keys..., bytes, list.data(), nullptr), call);
        }
        return list;
    } else {
        T value{};
        check(function(keys..., sizeof(T), &value, nullptr), call);
        return value;
    }
    // NOLINTEND(bugprone-sizeof-expression, bugprone-multi-level-implicit-pointer-conversion)
}

// Macros such as CL_DEVICE_NAME are plain ints, and the queries take unsigned names.
template <class T, class Function, class Raw>
T query(Function function, Raw raw, int name) {
    return query<T>(function, raw, static_cast<cl_uint>(name));
}
template <class T, class Function, class Raw, class Key>
T query(Function function, Raw raw, Key key, int name) {
    return query<T>(function, raw, key, static_cast<cl_uint>(name));
}

} // namespace oclpp::detail
