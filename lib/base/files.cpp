#include "base/files.hpp"

#include "base/check.hpp"

#include <array>
#include <cerrno>
#include <fstream>
#include <random>

namespace oclpp::detail {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuse_file(std::string_view verb, const fs::path& path, const std::string& reason) {
    refuse(CL_INVALID_VALUE, "cannot ", verb, " '", Path(path).string(), "': ", reason);
}

std::error_code last_error() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

void write_through(const fs::path& path, std::string_view bytes) {
    errno = 0;
    std::ofstream out(path, std::ios::binary);
    out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    out.close();
    if (!out) {
        refuse_file("write", path, last_error().message());
    }
}

} // namespace

fs::path native(const Path& path) {
    return std::u8string(path.string().begin(), path.string().end());
}

std::string read_file(const fs::path& path, std::size_t limit) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        refuse_file("read", path, "it is a directory");
    }
    errno = 0;
    std::ifstream in(path, std::ios::binary);
    std::string bytes;
    std::array<char, 16384> block{};
    while (in && bytes.size() <= limit) {
        in.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(in.gcount()));
    }
    if (bytes.size() > limit) {
        refuse_file("read", path, cat("it is larger than the limit of ", limit >> 20U, " MiB"));
    }
    if (!in.eof()) {
        refuse_file("read", path, last_error().message());
    }
    return bytes;
}

bool is_special_file(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path, ignored);
    return fs::is_symlink(status) || fs::is_other(status);
}

void replace_file(const fs::path& path, std::string_view bytes, bool owner_only) {
    if (!owner_only && is_special_file(path)) {
        write_through(path, bytes);
        return;
    }
    std::random_device random;
    fs::path aside = path;
    aside += cat('.', random(), random(), ".tmp");
    errno = 0;
    std::error_code error;
    std::ofstream out(aside, std::ios::binary);
    if (out && owner_only) {
        fs::permissions(aside, fs::perms::owner_read | fs::perms::owner_write, error);
    }
    if (!error) {
        out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        out.close();
        error = out ? std::error_code() : last_error();
    }
    if (!error) {
        fs::rename(aside, path, error);
    }
    if (error) {
        std::error_code ignored;
        fs::remove(aside, ignored);
        refuse_file("write", path, error.message());
    }
}

} // namespace oclpp::detail
