// Puts a program's includes in place. All other directives stay, so that the compiler decides each condition
// itself. Wherever something is left out because it can't be reached, an #error says so if the compiler gets
// there after all.

#include "base/archive.hpp"
#include "base/check.hpp"
#include "base/files.hpp"
#include "driver/quirks.hpp"
#include "program/source/computed_include.hpp"
#include "program/source/options.hpp"
#include "program/source/preprocessor.hpp"
#include "program/source/source_file.hpp"

#include <algorithm>

namespace oclpp::detail {
namespace {

constexpr std::size_t depth_limit = 200;
constexpr std::size_t include_limit = 100000;

[[noreturn]] void refuse_size() {
    refuse(CL_INVALID_VALUE, "with its includes in place, the program is above the limit of ",
           source_limit >> 20U, " MiB, ", line_limit, " lines or ", include_limit,
           " includes; look for headers without include guards");
}

/// The compiler shows the text of an `#error` as it stands, so that is quoted only if it would otherwise open
/// a comment or end the line.
std::string error_directive(const std::string& message) {
    return "#error " +
           (contains(message, "/*") || contains(message, "\n") ? string_literal(message) : message);
}

/// What a pass over the sources has found that the text before that point needs. The pass is then made again.
struct Findings {
    friend bool operator==(const Findings&, const Findings&) = default;

    /// The macros that a computed include asks the compiler about.
    std::set<std::string> marked;
    /// Files include each other more than twice over.
    bool follows_recursion = false;
    /// The program's macros that such a recursion tests. If the compiler might predefine them, both branches
    /// would be read and the recursion would never end. So they are taken not to be predefined.
    std::set<std::string> recursion_macros;
};

class Pass {
public:
    Pass(SourceFiles& files, const std::string& options, bool embedded, const Findings& known)
        : found(known), files_(files), known_(known), embedded_(embedded), preprocessor_(options) {
        preprocessor_.on_pragma = [this](std::string_view text) { after_pragma(text); };
        for (const std::string& name : known.recursion_macros) {
            if (!preprocessor_.macros.was_mentioned(name)) {
                preprocessor_.macros.set(name, {nullptr});
                at_ = {index_of("<defines>"), 1};
                emit(cat("#ifdef ", name, "\n#error ", name,
                         " ends a recursion of includes, so it cannot come from the compiler\n#endif"));
            }
        }
        for (const std::string& name : known.marked) {
            at_ = {index_of("<defines>"), 1};
            mark(name);
        }
    }

    // NOLINTBEGIN(misc-no-recursion): bounded by depth_limit
    void paste(const SourceFile& file, bool is_import = false) {
        at_ = {index_of(file.name), 1};
        const std::string once = once_macro(file);
        // Embedded text may follow other text that has the same file.
        const bool may_repeat = is_import || preprocessor_.macros.was_mentioned(once) ||
                                (embedded_ && contains(file.text, "once"));
        if (may_repeat) {
            directive("#ifndef " + once);
        }
        if (is_import) {
            directive("#define " + once);
        }
        const Meanings& of_guard = preprocessor_.macros.of(file.guard);
        if (preprocessor_.is_skipping() || std::ranges::count(of_guard, nullptr) == 0) {
            add(cat("#ifndef ", preprocessor_.is_skipping() ? once : file.guard, '\n',
                    error_directive(
                        cat('\'', file.name, "' was left out, since it seemed to have been included")),
                    "\n#endif"));
        } else {
            stack_.push_back({&file, {}});
            paste_lines(file);
            stack_.pop_back();
        }
        if (may_repeat) {
            directive("#endif");
        }
    }

    Source finish() {
        for (const std::string& name : tested_in_recursion_) {
            if (preprocessor_.macros.was_defined(name)) {
                found.recursion_macros.insert(name);
            }
        }
        return std::move(out_);
    }

    Findings found;

private:
    struct Frame {
        const SourceFile* file;
        /// The names in its conditions so far.
        std::vector<std::string> tested;
    };

    void paste_lines(const SourceFile& file) {
        go_to({index_of(file.name), 1});
        const std::size_t added_before = lines_added_;
        const bool has_pragma = contains(file.text, "_Pragma");
        may_have_pragmas_ = may_have_pragmas_ || has_pragma;
        if (has_pragma && contains(file.text, "once")) {
            add("#pragma clang diagnostic ignored \"-Wpragma-once-outside-header\"");
            go_to({index_of(file.name), 1});
        }
        for (const LogicalLine& line : file.lines) {
            const std::size_t added = lines_added_;
            const Source::Origin next = paste_line(file, line);
            // A #line in a branch that is not taken has no effect, while the added lines still count.
            const bool ends_branch = line.continues_conditional() || line.directive == "endif";
            if (lines_added_ != (ends_branch ? added_before : added)) {
                go_to(next);
            }
        }
    }

    /// Gives the origin of the line after it.
    Source::Origin paste_line(const SourceFile& file, const LogicalLine& line) {
        const Source::Origin next{at_.file, at_.line + 1 +
                                                static_cast<std::size_t>(std::ranges::count(line.raw, '\n'))};
        if (line.unterminated) {
            emit("#error a comment that starts here is never closed");
        } else if (is_one_of({line.directive}, {"include", "include_next", "import"})) {
            include(file, line);
        } else if (preprocessor_.needs_condition(line)) {
            paste_condition(file, line);
        } else if (line.is_directive) {
            emit(line.directive == "pragma" && line.rest == "once" ? "" : line.raw);
            preprocessor_.follow(line);
            after_directive(line);
            return line.directive == "line" ? at_ : next;
        } else {
            emit(line.raw);
            if (may_have_pragmas_ && !preprocessor_.is_skipping()) {
                preprocessor_.expand(tokens_of(line.code));
            }
        }
        return next;
    }

    void include(const SourceFile& from, const LogicalLine& line) {
        if (preprocessor_.is_skipping()) {
            add("#error this include was left out, since its branch seemed not to be taken");
            return;
        }
        if (const std::string_view header = header_name(line.rest); !header.empty()) {
            include(from, line, header);
            return;
        }
        const Source::Origin here = at_;
        const std::vector<IncludeChoice> choices =
            include_choices(preprocessor_.macros, line.rest, found.marked);
        for (const IncludeChoice& choice : choices) {
            // The last is read as the only branch that is left, since the one after it ends the build.
            const bool is_first = &choice == choices.data();
            preprocessor_.follow(parsed(
                cat(is_first ? "#if " : "#elif ", &choice == &choices.back() ? "1" : "OCLPP_UNKNOWN")));
            add(cat(is_first ? "#if " : "#elif ", choice.condition));
            go_to(here);
            if (choice.header.empty()) {
                fail(cat("#include ", line.rest, " names no file"));
            } else {
                include(from, line, choice.header);
            }
        }
        directive("#else");
        go_to(here);
        add(error_directive(cat("the computed include ", line.rest,
                                " depends on a macro of the compiler's; give that a value with "
                                "define, or choose the file with #if")));
        directive("#endif");
    }

    void include(const SourceFile& from, const LogicalLine& line, std::string_view header) {
        count_include();
        const SourceFile* file = nullptr;
        try {
            file = &files_.find(header, from, line.directive == "include_next");
        } catch (const Error& error) {
            fail(error.what());
            return;
        }
        const auto first = std::ranges::find(stack_, file, &Frame::file);
        // A first pass stops a recursion at its third round, and notes the macros that may end it.
        const bool is_cut =
            std::ranges::count(stack_, file, &Frame::file) >= 2 && (!known_.follows_recursion || is_endless_);
        is_endless_ = is_endless_ || (stack_.size() >= depth_limit && first != stack_.end());
        if (is_cut || stack_.size() >= depth_limit) {
            found.follows_recursion = true;
            if (is_cut && !known_.follows_recursion) {
                for (const Frame& frame : std::span(first, stack_.end())) {
                    tested_in_recursion_.insert(frame.tested.begin(), frame.tested.end());
                }
            }
            add(error_directive(first == stack_.end() ? cat("includes nest more than ", depth_limit, " deep")
                                                      : cat("include cycle: '", file->name,
                                                            "' includes itself; give it an include guard")));
        } else if (!file->is_balanced) {
            fail(cat('\'', file->name, "' has an #if without its #endif, or the other way round"));
        } else {
            paste(*file, line.directive == "import");
        }
    }
    // NOLINTEND(misc-no-recursion)

    /// The compiler can't tell which files there are, or how deep it is in them, so it gets the answers.
    void paste_condition(const SourceFile& from, const LogicalLine& line) {
        const Tokens expanded = preprocessor_.condition_of(line);
        const std::string level = cat(stack_.size() - 1);
        Tokens condition;
        bool has_answers = false;
        for (TokenSpan rest = expanded; !rest.empty();) {
            Token token = std::exchange(rest, rest.subspan(1))[0];
            const bool is_operand = !condition.empty() && condition.back() == "defined";
            if (is_one_of(token, {"__has_include", "__has_include_next"}) && !is_operand && !rest.empty() &&
                rest[0] == "(") {
                token = {has_include(from, spelling_of(take_group(rest)), token != "__has_include") ? "1"
                                                                                                    : "0"};
                has_answers = true;
            } else if (token == "__INCLUDE_LEVEL__" && !is_operand) {
                token = {level};
                has_answers = true;
            } else if (token.is_name() && line.guard.empty()) {
                stack_.back().tested.emplace_back(token.text);
            }
            token.follows_space = true;
            condition.push_back(token);
        }
        const auto line_ends = static_cast<std::size_t>(std::ranges::count(line.raw, '\n'));
        emit(has_answers ? cat('#', line.directive, ' ', spelling_of(condition), std::string(line_ends, '\n'))
                         : std::string(line.raw));
        preprocessor_.follow(line, std::move(condition));
    }

    bool has_include(const SourceFile& from, const std::string& operand, bool is_next) {
        count_include();
        const std::string_view header = header_name(operand);
        if (header.empty()) {
            // The operand has a macro with several meanings, so the driver has to look for the file.
            out_.opaque = true;
            return false;
        }
        try {
            files_.find(header, from, is_next);
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    void after_directive(const LogicalLine& line) {
        const std::string name(leading_word(line.rest));
        if (preprocessor_.is_skipping()) {
            return;
        }
        if (line.directive == "line") {
            std::from_chars(name.data(), name.data() + name.size(), at_.line);
            if (const std::vector<std::string> parts = split(line.rest, "\""); parts.size() >= 2) {
                at_.file = index_of(parts[1]);
            }
        } else if ((line.directive == "define" || line.directive == "undef") &&
                   known_.marked.contains(name)) {
            mark(name);
        }
        // Where such a macro has several meanings, the driver gets to ask for itself.
        out_.opaque = out_.opaque || (line.directive == "define" && contains(line.rest, "__has_include") &&
                                      preprocessor_.macros.is_forked());
    }

    void after_pragma(std::string_view text) {
        if (text == "once") {
            directive("#define " + once_macro(*stack_.back().file));
        } else if (const std::string name(macro_of_pragma(text)); known_.marked.contains(name)) {
            add(cat("#pragma ", leading_word(text), "(\"", marker_of(name), "\")"));
        }
    }

    /// Lets the compiler know which meaning `name` has just been given.
    void mark(const std::string& name) {
        const Macro* const macro = preprocessor_.macros.of(name).front();
        add(cat("#undef ", marker_of(name),
                macro != nullptr ? cat("\n#define ", marker_of(name), ' ', macro->number) : ""));
    }

    /// The macro that is defined once the file has said `#pragma once`.
    std::string once_macro(const SourceFile& file) {
        // Not by name, which two texts may share.
        const auto [number, is_new] = once_numbers_.try_emplace(&file, once_numbers_.size());
        if (is_new && embedded_) {
            number->second = checksum(file.text);
        }
        return cat(once_prefix, number->second);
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

    /// Emits what is not in the file.
    void add(std::string_view lines) {
        emit(lines);
        ++lines_added_;
    }
    static LogicalLine parsed(const std::string& text) { return logical_lines(text).front(); }
    /// Adds a directive, and follows it.
    void directive(const std::string& text) {
        add(text);
        preprocessor_.follow(parsed(text));
    }
    void fail(const std::string& why) {
        out_.unresolved.push_back(cat(out_.files[at_.file], ':', at_.line, ": ", why));
        add(error_directive(why));
    }

    void go_to(Source::Origin origin) {
        at_ = origin;
        add(cat("#line ", origin.line, ' ', string_literal(out_.files[origin.file])));
        at_ = origin;
    }

    void count_include() {
        if (++includes_ > include_limit) {
            refuse_size();
        }
    }

    std::size_t index_of(std::string name) {
        // It must not be mistaken for a driver's own name in a log.
        if (quirks::names_submitted_source(name) && !contains(name, "/")) {
            name.insert(0, "./");
        }
        const auto [place, added] = file_indices_.try_emplace(name, out_.files.size());
        if (added) {
            out_.files.push_back(std::move(name));
        }
        return place->second;
    }

    SourceFiles& files_;
    const Findings& known_;
    bool embedded_;
    Preprocessor preprocessor_;
    std::vector<Frame> stack_;
    std::map<std::string, std::size_t> file_indices_;
    std::map<const SourceFile*, std::uint64_t> once_numbers_;
    std::set<std::string> tested_in_recursion_;
    /// A recursion has reached the limit of depth.
    bool is_endless_ = false;
    /// A file so far has had the word `_Pragma`. Only then does code need to be expanded.
    bool may_have_pragmas_ = false;
    std::size_t includes_ = 0;
    std::size_t lines_added_ = 0;
    Source::Origin at_{};
    Source out_;
};

} // namespace

Source expand_source(const ProgramSpec& spec) {
    const Options options = parse_options(spec.options);
    std::vector<std::string> folders = spec.include_dirs;
    folders.insert(folders.end(), options.include_dirs.begin(), options.include_dirs.end());
    SourceFiles files(spec, folders);

    std::string prelude;
    for (const auto& [name, value] : spec.defines) {
        prelude += cat("#define ", name, ' ', value, '\n');
    }
    for (const std::string& name : options.first_includes) {
        prelude += cat("#include \"", name, "\"\n");
    }
    std::vector<const SourceFile*> pieces{&files.add_text("<defines>", prelude)};
    for (const SourcePiece& piece : spec.pieces) {
        pieces.push_back(piece.text
                             ? &files.add_text(piece.name, *piece.text)
                             : &files.load(native(piece.name), Path(native(piece.name).filename()).string()));
    }

    Source source;
    // Findings only grow, so this ends. Nearly every program takes one pass.
    for (Findings known;;) {
        Pass pass(files, options.for_driver, spec.embedded, known);
        for (const SourceFile* const piece : pieces) {
            pass.paste(*piece);
        }
        source = pass.finish();
        if (pass.found == known) {
            break;
        }
        known = pass.found;
    }
    source.options = options.for_driver;
    source.inputs = files.inputs();
    source.opaque = source.opaque || options.read_files;
    if (source.opaque) {
        for (const std::string& folder : files.all_folders()) {
            // No quoting of a space works on every driver.
            source.options += folder.empty() || contains(folder, " ") ? "" : " -I " + folder;
        }
    }
    return source;
}

} // namespace oclpp::detail
