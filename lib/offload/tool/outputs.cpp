#include "offload/tool/outputs.hpp"

#include "base/files.hpp"
#include "base/text.hpp"

#include <iostream>

namespace oclpp::detail {
namespace {

std::string escaped(std::string_view path) {
    std::string text;
    for (const char c : path) {
        text += cat(c == ' ' || c == '#' ? "\\" : "", c == '$' ? "$" : "", c);
    }
    return text;
}

} // namespace

void note(std::string_view message) {
    std::cerr << "oclpp-offload: " << message << '\n';
}

void update_file(const std::string& path, std::string_view bytes) {
    const std::filesystem::path file = native(path);
    std::error_code ignored;
    if (std::filesystem::file_size(file, ignored) != bytes.size() || read_file(file, bytes.size()) != bytes) {
        replace_file(file, bytes);
    }
}

std::string depfile_text(const std::string& output, const std::set<std::string>& inputs) {
    std::string text = escaped(output) + ':';
    for (const std::string& input : inputs) {
        text += " \\\n  " + escaped(input);
    }
    return text + '\n';
}

} // namespace oclpp::detail
