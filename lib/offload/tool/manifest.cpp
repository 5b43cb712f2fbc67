#include "offload/tool/manifest.hpp"

#include "base/check.hpp"

#include <oclpp/base/encoding.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::string_view heading = "oclpp-offload manifest ";
constexpr std::string_view format_version = "1";

} // namespace

std::string write_manifest(const Manifest& manifest) {
    std::string text = cat(heading, format_version, '\n');
    for (const auto& [name, instance] : manifest) {
        text += cat(name, '\n');
    }
    return text;
}

Manifest read_manifest(std::string_view bytes, const std::string& name) {
    const std::string text = decode_text(bytes, name);
    std::string_view rest = text;
    const auto next_line = [&] {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        return trimmed(line.substr(0, line.find('#')));
    };
    const std::string_view first = next_line();
    if (!first.starts_with(heading)) {
        refuse(CL_INVALID_VALUE, name, ":1: this is not a manifest, which starts with '", heading,
               format_version, '\'');
    }
    if (const std::string_view version = trimmed(first.substr(heading.size())); version != format_version) {
        refuse(CL_INVALID_VALUE, name, ":1: the manifest has format version ", version.substr(0, 20),
               ", and this oclpp reads up to ", format_version,
               "; use a newer oclpp, or run the metadata pass again");
    }
    Manifest manifest;
    for (std::size_t number = 2; !rest.empty(); ++number) {
        try {
            if (const std::string_view line = next_line(); !line.empty()) {
                const Instance instance = Instance::parse(line);
                manifest.try_emplace(to_string(instance), instance);
            }
        } catch (Error& error) {
            error.prefix(cat(name, ':', number, ": "));
            throw;
        }
    }
    return manifest;
}

} // namespace oclpp::detail
