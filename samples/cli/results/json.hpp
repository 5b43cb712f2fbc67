#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace oclpp::cli {

using Json = nlohmann::ordered_json;

/// Drivers' names need not be UTF-8.
inline void print_json(const Json& json, std::FILE* to = stdout) {
    fmt::print(to, "{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace oclpp::cli
