#pragma once

#include <oclpp/base/config.hpp>

#include <concepts>
#include <string>
#include <string_view>

namespace oclpp {

/// A file name: a UTF-8 string or a `std::filesystem::path`. It spares users the time to compile
/// `<filesystem>`.
class Path {
public:
    Path() = default;

    template <std::convertible_to<std::string_view> Text>
    Path(const Text& text) : utf8_(std::string_view(text)) {}

    template <class FilesystemPath>
        requires requires(const FilesystemPath& path) { path.u8string(); }
    Path(const FilesystemPath& path) {
        const auto text = path.u8string();
        utf8_.assign(text.begin(), text.end());
    }

    [[nodiscard]] const std::string& string() const noexcept { return utf8_; }

private:
    std::string utf8_;
};

} // namespace oclpp
