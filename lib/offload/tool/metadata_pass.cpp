#include "base/files.hpp"
#include "offload/tool/passes.hpp"

#include <oclpp/offload/instance.hpp>

#include <algorithm>
#include <array>

namespace oclpp::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t object_limit = std::size_t{2047} << 20U;

/// A thin archive holds only a symbol table, and then a table of its members' paths.
std::vector<std::string> members_of_thin(std::string_view archive, const std::string& path) {
    constexpr std::size_t header_size = 60;
    constexpr std::size_t size_field = 48;
    std::vector<std::string> members;
    for (std::size_t at = 8; at + header_size <= archive.size();) {
        const std::string_view header = archive.substr(at, header_size);
        const auto size = leading_number<std::size_t>(header.substr(size_field));
        if (size > archive.size() - at - header_size) {
            refuse(CL_INVALID_VALUE, "the archive '", path, "' is damaged");
        }
        if (header.starts_with("// ")) {
            for (const std::string& entry : split(archive.substr(at + header_size, size), "\n")) {
                members.push_back(
                    Path(native(path).parent_path() / native(entry.substr(0, entry.size() - 1))).string());
            }
            break;
        }
        at += header_size + size + (size % 2);
    }
    return members;
}

/// ELF, an archive, Mach-O, and COFF: for x86-64, Arm64, x86, and with many sections.
bool is_object(std::string_view bytes) {
    constexpr std::array magics{"\177ELF"sv,  "!<arch>\n"sv, "\xCF\xFA\xED\xFE"sv, "\xCA\xFE\xBA\xBE"sv,
                                "\x64\x86"sv, "\x64\xAA"sv,  "\x4C\x01"sv,         "\0\0\xFF\xFF"sv};
    return std::ranges::any_of(magics, [&](std::string_view magic) { return bytes.starts_with(magic); });
}

/// g++ marks an object that has nothing else; clang's are bitcode, alone or after an archive member's header.
bool is_for_lto(std::string_view bytes) {
    return contains(bytes, "__gnu_lto_slim\0"sv) || bytes.starts_with("BC\xC0\xDE") ||
           bytes.starts_with("\xDE\xC0\x17\x0B") ||
           (bytes.starts_with("!<arch>\n") && contains(bytes, "`\nBC\xC0\xDE"));
}

void scan(std::string_view bytes, const std::string& path, Manifest& manifest) {
    if (is_for_lto(bytes)) {
        refuse(CL_INVALID_VALUE, '\'', path,
               "' was compiled for link-time optimisation, which hides its instances; compile the metadata "
               "pass's objects with -fno-lto");
    }
    if (!is_object(bytes)) {
        refuse(CL_INVALID_VALUE, '\'', path,
               "' is neither an object file nor a static library; give the metadata pass what the compiler "
               "made of the host code");
    }
    for (std::size_t at = bytes.find(instance_marker); at != std::string_view::npos;
         at = bytes.find(instance_marker, at)) {
        at += instance_marker.size();
        // The marker alone may be there too, as the constant that the others were made from.
        if (const std::string_view name = bytes.substr(at, bytes.find('\0', at) - at); !name.empty()) {
            try {
                manifest.try_emplace(std::string(name), Instance::parse(name));
            } catch (Error& error) {
                error.prefix(cat('\'', path, "' is damaged: "));
                throw;
            }
        }
    }
}

} // namespace

Manifest metadata_pass(const std::vector<std::string>& objects) {
    Manifest manifest;
    for (const std::string& path : objects) {
        const std::string bytes = read_file(native(path), object_limit);
        if (!bytes.starts_with("!<thin>\n")) {
            scan(bytes, path, manifest);
            continue;
        }
        for (const std::string& member : members_of_thin(bytes, path)) {
            scan(read_file(native(member), object_limit), member, manifest);
        }
    }
    return manifest;
}

} // namespace oclpp::detail
