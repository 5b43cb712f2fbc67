#include "base/archive.hpp"
#include "base/check.hpp"
#include "base/files.hpp"
#include "driver/quirks.hpp"
#include "program/source/options.hpp"
#include "program/source/source.hpp"
#include "program/source/source_file.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <set>

namespace oclpp::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t depth_limit = 200;
constexpr std::size_t include_limit = 100000;

[[noreturn]] void refuse_size() {
    refuse(CL_INVALID_VALUE, "with its includes in place, the program is above the limit of ",
           source_limit >> 20U, " MiB, ", line_limit, " lines or ", include_limit,
           " includes; look for headers without include guards");
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        literal += cat(c == '"' || c == '\\' ? "\\" : "", c == '\n' ? ' ' : c);
    }
    return literal + '"';
}

/// The "file" or <file> that `text` starts with, delimiters and all; empty if there is none.
std::string_view header_name(std::string_view text) {
    const bool quoted = text.starts_with('"');
    const std::size_t end = text.find(quoted ? '"' : '>', 1);
    return (quoted || text.starts_with('<')) && end != std::string_view::npos ? text.substr(0, end + 1) : "";
}

std::string header_key(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return Path(native(name).lexically_normal()).string();
}

/// How many times over a file is pasted into itself before that counts as a cycle. Two rounds let a
/// conditional of any form end a cycle. A file that includes itself directly gets as many more as stay cheap.
std::ptrdiff_t rounds_for(const SourceFile& file, const SourceFile& from) {
    const auto fan = std::max<std::ptrdiff_t>(2, file.includes);
    std::ptrdiff_t rounds = 2;
    for (std::ptrdiff_t copies = fan * fan; &file == &from && copies <= 256; copies *= fan) {
        ++rounds;
    }
    return rounds;
}

/// Pastes includes in place without evaluating any condition, which only the compiler can do.
class Expander {
public:
    explicit Expander(const ProgramSpec& spec)
        : options_(parse_options(spec.options)), folders_(spec.include_dirs), portable_(spec.portable),
          embedded_(spec.embedded) {
        folders_.insert(folders_.end(), options_.include_dirs.begin(), options_.include_dirs.end());
        out_.options = options_.for_driver;
        out_.opaque = options_.read_files;

        for (const auto& [name, text] : spec.headers) {
            headers_[header_key(name)] = &texts_.emplace_back(name, text, fs::path());
        }
        std::string defines;
        for (const auto& [name, value] : spec.defines) {
            defines += cat("#define ", name, ' ', value, '\n');
        }
        paste(texts_.emplace_back("<defines>", defines, fs::path()));
        for (const SourcePiece& piece : spec.pieces) {
            paste(piece.text ? texts_.emplace_back(piece.name, *piece.text, fs::path())
                             : load(native(piece.name), Path(native(piece.name).filename()).string()));
        }
        if (out_.opaque) {
            std::vector<std::string> folders;
            folders.reserve(files_.size() + folders_.size());
            for (const auto& [path, file] : files_) {
                folders.push_back(Path(path.parent_path()).string());
            }
            folders.insert(folders.end(), folders_.begin(), folders_.end());
            for (const std::string& folder : folders) {
                out_.options += folder.empty() || contains(folder, " ") ? "" : " -I " + folder;
            }
        }
    }

    Source take() { return std::move(out_); }

private:
    struct Macro {
        std::set<const SourceFile*> defined_in;
        std::set<std::string> bodies;
        bool undefined = false;
    };

    const SourceFile& load(const fs::path& path, const std::string& short_name) {
        std::error_code ignored;
        const fs::path canonical = fs::canonical(path, ignored);
        const fs::path key = canonical.empty() ? path : canonical;
        if (const auto found = files_.find(key); found != files_.end()) {
            return found->second;
        }
        std::string name = portable_ ? short_name : Path(path).string();
        if (std::ranges::any_of(files_, [&](const auto& other) { return other.second.name == name; })) {
            name += cat(" (", files_.size() + 1, ')');
        }
        const SourceFile& file =
            files_.try_emplace(key, name, read_file(path, source_limit), path.parent_path()).first->second;
        out_.inputs.push_back(Path(path).string());
        return file;
    }

    void emit(std::string_view lines) {
        out_.text += lines;
        out_.text += '\n';
        for (auto count = std::ranges::count(lines, '\n'); count >= 0; --count) {
            out_.origins.push_back({at_.file, at_.line++});
        }
        if (out_.text.size() > source_limit || out_.origins.size() > line_limit) {
            refuse_size();
        }
    }

    void count_include() {
        if (++includes_ > include_limit) {
            refuse_size();
        }
    }

    void go_to(Source::Origin origin) {
        at_ = origin;
        emit(cat("#line ", origin.line, ' ', string_literal(out_.files[origin.file])));
        at_ = origin;
    }

    std::size_t index_of(std::string name) {
        // It must not be mistaken for a driver's own name in a log.
        if (quirks::names_submitted_source(name) && !contains(name, "/")) {
            name.insert(0, "./");
        }
        const auto [found, added] = file_indices_.try_emplace(name, out_.files.size());
        if (added) {
            out_.files.push_back(std::move(name));
        }
        return found->second;
    }

    [[nodiscard]] bool guard_holds(const SourceFile& file) {
        const Macro& macro = macros_[file.guard];
        return !file.guard.empty() && !macro.undefined &&
               macro.defined_in.size() == macro.defined_in.count(&file) &&
               !contains(options_.for_driver, file.guard);
    }

    /// Whether a file that guards itself has certainly been read if the present line is. Leaving it out
    /// then keeps headers that include each other from multiplying.
    bool certainly_included(const SourceFile& file) {
        const auto [earlier, first] = included_in_.try_emplace(&file, branches_.back());
        if (first || !std::ranges::binary_search(branches_, earlier->second)) {
            earlier->second = branches_.back();
            return false;
        }
        return file.always_once || guard_holds(file);
    }

    // NOLINTBEGIN(misc-no-recursion): bounded by depth_limit
    void paste(const SourceFile& file) {
        if (certainly_included(file)) {
            return;
        }
        const Source::Origin start{index_of(file.name), 1};
        const auto [number, first] = once_numbers_.try_emplace(&file, once_numbers_.size());
        if (first && embedded_) {
            number->second = checksum(file.text);
        }
        const std::string once = cat("OCLPP_ONCE_", number->second);
        at_ = start;
        if (file.mentions_once) {
            emit("#ifndef " + once);
        }
        go_to(start);
        stack_.push_back(&file);
        bool has_includes = false;
        for (const LogicalLine& line : file.lines) {
            const Source::Origin next{
                at_.file, at_.line + 1 + static_cast<std::size_t>(std::ranges::count(line.raw, '\n'))};
            if (line.unterminated) {
                emit("#error a comment that starts here is never closed");
            } else if (is_pragma_once(line)) {
                emit("#define " + once);
                go_to(next);
            } else if (line.directive == "include") {
                include(file, line);
                go_to(next);
                has_includes = true;
            } else {
                const bool asks = line.directive.ends_with("if") && contains(line.rest, "__has_include");
                emit(asks ? answer_has_include(file, line) : std::string(line.raw));
                // A #line in a branch that is not taken has no effect, while the pasted lines still count.
                if (follow(file, line) && has_includes) {
                    go_to(next);
                }
            }
        }
        stack_.pop_back();
        if (file.mentions_once) {
            emit("#endif");
        }
    }

    void include(const SourceFile& from, const LogicalLine& line) {
        count_include();
        std::string_view target = line.rest;
        if (const auto macro = macros_.find(line.rest); macro != macros_.end() &&
                                                        macro->second.bodies.size() == 1 &&
                                                        !contains(options_.for_driver, line.rest)) {
            target = *macro->second.bodies.begin();
        }
        target = header_name(target);
        if (target.empty()) {
            out_.opaque = true;
            emit(line.raw);
            return;
        }
        const SourceFile* file = nullptr;
        try {
            file = &find(target, from);
        } catch (const Error& error) {
            out_.unresolved.push_back(cat(out_.files[at_.file], ':', at_.line, ": ", error.what()));
            emit("#error " + string_literal(error.what()));
            return;
        }

        if (std::ranges::count(stack_, file) >= rounds_for(*file, from) || stack_.size() >= depth_limit) {
            emit("#error " + string_literal(stack_.size() >= depth_limit
                                                ? cat("includes nest more than ", depth_limit, " deep")
                                                : cat("include cycle: '", file->name,
                                                      "' includes itself; give it an include guard")));
            return;
        }
        paste(*file);
    }
    // NOLINTEND(misc-no-recursion)

    /// The condition with 1 or 0 in place of each `__has_include` of a file's name, on as many lines as
    /// before.
    std::string answer_has_include(const SourceFile& from, const LogicalLine& line) {
        constexpr std::string_view word = "__has_include";
        std::string condition = line.rest;
        for (std::size_t at = condition.find(word); at != std::string::npos;
             at = condition.find(word, at + 1)) {
            const std::size_t open = condition.find_first_not_of(" \t", at + word.size());
            if (open == std::string::npos || condition[open] != '(') {
                continue;
            }
            const std::size_t start = condition.find_first_not_of(" \t", open + 1);
            const std::string_view name =
                header_name(std::string_view(condition).substr(std::min(start, condition.size())));
            const std::size_t close = condition.find(')', start + name.size());
            if (name.empty() || close == std::string::npos) {
                out_.opaque = true;
                continue;
            }
            count_include();
            char answer = '1';
            try {
                find(name, from);
            } catch (const Error&) {
                answer = '0';
            }
            condition.erase(at, close - at)[at] = answer;
        }
        return cat('#', line.directive, ' ', condition,
                   std::string(static_cast<std::size_t>(std::ranges::count(line.raw, '\n')), '\n'));
    }

    const SourceFile& find(std::string_view written, const SourceFile& from) {
        const bool quoted = written.starts_with('"');
        std::string name(written.substr(1, written.size() - 2));
        std::ranges::replace(name, '\\', '/');
        // Headers in memory include their neighbours as files do.
        const bool from_header =
            std::ranges::any_of(headers_, [&](const auto& entry) { return entry.second == &from; });
        const std::string beside =
            quoted && from_header ? Path(native(header_key(from.name)).parent_path() / native(name)).string()
                                  : name;
        for (const std::string& candidate : {beside, name}) {
            if (const auto found = headers_.find(header_key(candidate)); found != headers_.end()) {
                return *found->second;
            }
        }
        std::vector<std::string> searched = folders_;
        // Text has no folder of its own, so for it the working folder comes last.
        const bool is_text =
            std::ranges::any_of(texts_, [&](const SourceFile& text) { return &text == &from; });
        searched.insert(quoted && !is_text ? searched.begin() : searched.end(), Path(from.folder).string());
        for (std::string& folder : searched) {
            const fs::path path = native(folder) / native(name);
            std::error_code ignored;
            if (fs::is_regular_file(path, ignored)) {
                return load(path, name);
            }
            folder = cat('\'', folder.empty() ? "." : folder, '\'');
        }
        refuse(CL_INVALID_VALUE, "cannot find the include '", name, '\'',
               portable_ ? "" : " in " + join(searched, ", "),
               "; add its folder with include_dir, or its text with header");
    }

    /// Keeps track of conditionals, macros and the user's own #line. True if `line` ends a branch.
    bool follow(const SourceFile& file, const LogicalLine& line) {
        const std::string word(leading_word(line.rest));
        if (opens_conditional(line)) {
            branches_.push_back(&line == file.guard_line && guard_holds(file) ? branches_.back()
                                                                              : ++last_branch_);
        } else if (continues_conditional(line) && branches_.size() > 1) {
            branches_.back() = ++last_branch_;
            return true;
        } else if (line.directive == "endif" && branches_.size() > 1) {
            branches_.pop_back();
            return true;
        } else if (line.directive == "define") {
            macros_[word].defined_in.insert(&file);
            macros_[word].bodies.emplace(trimmed(std::string_view(line.rest).substr(word.size())));
        } else if (line.directive == "undef") {
            macros_[word].undefined = true;
        } else if (line.directive == "line") {
            std::from_chars(word.data(), word.data() + word.size(), at_.line);
            if (const std::vector<std::string> parts = split(line.rest, "\""); parts.size() >= 2) {
                at_.file = index_of(parts[1]);
            }
        }
        out_.opaque = out_.opaque || line.directive == "include_next" || line.directive == "import" ||
                      (line.directive == "define" && contains(line.rest, "__has_include"));
        return false;
    }

    Options options_;
    std::vector<std::string> folders_;
    bool portable_;
    bool embedded_;
    std::map<fs::path, SourceFile> files_;
    std::deque<SourceFile> texts_;
    std::map<std::string, const SourceFile*> headers_;
    std::map<std::string, Macro> macros_;
    std::map<std::string, std::size_t> file_indices_;
    /// The outermost branch that each file was included in, of those that were open at its last include.
    std::map<const SourceFile*, std::size_t> included_in_;
    /// Not by name, which two texts may share.
    std::map<const SourceFile*, std::uint64_t> once_numbers_;
    std::vector<const SourceFile*> stack_;
    /// The conditional branches that the present line is in, outermost first, numbered as they open. An
    /// include guard repeats the number of the branch around it.
    std::vector<std::size_t> branches_{0};
    std::size_t includes_ = 0;
    std::size_t last_branch_ = 0;
    Source::Origin at_{};
    Source out_;
};

} // namespace

Source expand_source(const ProgramSpec& spec) {
    return Expander(spec).take();
}

} // namespace oclpp::detail
