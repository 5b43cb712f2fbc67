#include "program/source/source_file.hpp"

#include "base/check.hpp"
#include "base/files.hpp"

#include <oclpp/base/encoding.hpp>

#include <algorithm>

namespace oclpp::detail {
namespace {

std::string checked_text(std::string_view bytes, const std::string& name) {
    if (bytes.size() > source_limit) {
        refuse(CL_INVALID_VALUE, '\'', name, "' is larger than the limit of ", source_limit >> 20U, " MiB");
    }
    std::string text = decode_text(bytes, name) + '\n';
    if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > line_limit) {
        refuse(CL_INVALID_VALUE, '\'', name, "' is longer than the limit of ", line_limit, " lines");
    }
    return text;
}

std::string header_key(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return Path(native(name).lexically_normal()).string();
}

} // namespace

SourceFile::SourceFile(std::string file_name, std::string_view bytes, std::filesystem::path in_folder)
    : name(std::move(file_name)), folder(std::move(in_folder)), text(checked_text(bytes, name)),
      lines(logical_lines(text)) {
    int depth = 0;
    for (const LogicalLine& line : lines) {
        guard = line.guards_all ? line.guard : guard;
        is_balanced =
            is_balanced && (depth > 0 || (!line.continues_conditional() && line.directive != "endif"));
        depth += static_cast<int>(line.opens_conditional()) - static_cast<int>(line.directive == "endif");
    }
    is_balanced = is_balanced && depth == 0;
}

SourceFiles::SourceFiles(const ProgramSpec& spec, std::vector<std::string> folders)
    : folders_(std::move(folders)), portable_(spec.portable) {
    for (const auto& [name, text] : spec.headers) {
        headers_[header_key(name)] = &add_text(name, text);
    }
}

const SourceFile& SourceFiles::add_text(const std::string& name, std::string_view text) {
    return texts_.emplace_back(name, text, std::filesystem::path());
}

const SourceFile& SourceFiles::load(const std::filesystem::path& path, const std::string& short_name) {
    std::error_code ignored;
    const std::filesystem::path canonical = std::filesystem::canonical(path, ignored);
    const std::filesystem::path key = canonical.empty() ? path : canonical;
    if (const auto found = files_.find(key); found != files_.end()) {
        return found->second;
    }
    std::string name = portable_ ? short_name : Path(path).string();
    if (portable_ &&
        std::ranges::any_of(files_, [&](const auto& other) { return other.second.name == name; })) {
        name += cat(" (", files_.size() + 1, ')');
    }
    const SourceFile& file =
        files_.try_emplace(key, name, read_file(path, source_limit), path.parent_path()).first->second;
    inputs_.push_back(Path(path).string());
    return file;
}

const SourceFile& SourceFiles::find(std::string_view written, const SourceFile& from, bool is_next) {
    const bool quoted = written.starts_with('"');
    std::string name(written.substr(1, written.size() - 2));
    std::ranges::replace(name, '\\', '/');
    // Headers in memory include their neighbours as files do.
    const bool from_header =
        std::ranges::any_of(headers_, [&](const auto& entry) { return entry.second == &from; });
    const std::string beside = quoted && from_header
                                   ? Path(native(header_key(from.name)).parent_path() / native(name)).string()
                                   : name;
    for (const std::string& candidate : {beside, name}) {
        if (const auto found = headers_.find(header_key(candidate)); found != headers_.end() && !is_next) {
            return *found->second;
        }
    }
    // Each folder, with how many of `folders_` an `#include_next` in a file from there passes over.
    std::vector<std::pair<std::string, std::size_t>> searched;
    for (std::size_t index = is_next ? folders_passed_[&from] : 0; index < folders_.size(); ++index) {
        searched.emplace_back(folders_[index], index + 1);
    }
    if (!is_next) {
        // Text has no folder of its own, so for it the working folder comes last.
        const bool is_text =
            std::ranges::any_of(texts_, [&](const SourceFile& text) { return &text == &from; });
        searched.emplace(quoted && !is_text ? searched.begin() : searched.end(), Path(from.folder).string(),
                         0);
    }
    std::vector<std::string> tried;
    for (const auto& [folder, passed] : searched) {
        const std::filesystem::path path = native(folder) / native(name);
        if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
            const SourceFile& file = load(path, name);
            folders_passed_[&file] = passed;
            return file;
        }
        tried.push_back(cat('\'', folder.empty() ? "." : folder, '\''));
    }
    refuse(CL_INVALID_VALUE, "cannot find the include '", name, '\'',
           portable_ ? "" : " in " + join(tried, ", "),
           "; add its folder with include_dir, or its text with header");
}

std::vector<std::string> SourceFiles::all_folders() const {
    std::vector<std::string> folders;
    folders.reserve(files_.size() + folders_.size());
    for (const auto& [path, file] : files_) {
        folders.push_back(Path(path.parent_path()).string());
    }
    folders.insert(folders.end(), folders_.begin(), folders_.end());
    return folders;
}

} // namespace oclpp::detail
