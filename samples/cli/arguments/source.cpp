#include "arguments/source.hpp"

#include "arguments/generate.hpp"
#include "arguments/numbers.hpp"
#include "results/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace oclpp::cli {
namespace {

/// A character by its name, or as itself.
char character(const std::string& text, std::string_view option, const std::vector<std::string_view>& names,
               std::string_view characters) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (text == names[i] || text == characters.substr(i, 1)) {
            return characters[i];
        }
    }
    throw UsageError(fmt::format("{} takes one of {}, not '{}'", option, fmt::join(names, ", "), text));
}

data::TableHints hints_for(const Options& options, const std::string& name) {
    data::TableHints hints;
    if (const auto text = value_for(options.separators, name)) {
        constexpr std::array separators{',', ';', '\t', data::spaces, '|', data::no_separator};
        hints.separator =
            character(*text, "--separator", {"comma", "semicolon", "tab", "space", "pipe", "none"},
                      {separators.data(), separators.size()});
    }
    if (const auto text = value_for(options.decimals, name)) {
        hints.decimal_mark = character(*text, "--decimal", {"point", "comma"}, ".,");
    }
    if (const auto text = value_for(options.lines, name)) {
        const std::size_t dash = text->find('-');
        const bool is_open = text->ends_with('-');
        if (dash != std::string::npos) {
            hints.first_line = parse_count(text->substr(0, dash), "--lines");
            hints.last_line = is_open ? 0 : parse_count(text->substr(dash + 1), "--lines");
        }
        if (hints.first_line == 0 || (!is_open && hints.last_line < hints.first_line)) {
            throw UsageError(
                fmt::format("--lines takes FIRST-LAST or FIRST-, counted from 1, not '{}'", *text));
        }
    }
    return hints;
}

} // namespace

std::optional<Source> Source::parse(const std::string& name, const std::string& value, const Options& options,
                                    unsigned seed) {
    Source source;
    source.seed = seed;
    // In the order of Kind.
    constexpr std::array<std::string_view, 3> generators{"zeros:", "iota:", "random:"};
    for (std::size_t i = 0; i < generators.size(); ++i) {
        if (value.starts_with(generators.at(i))) {
            source.kind = static_cast<Kind>(i);
            source.shape = shape_of(parse_dims(value.substr(generators.at(i).size()), name));
            return source;
        }
    }
    const auto file = data::FileName::parse(value);
    if (!file) {
        return std::nullopt;
    }
    source.kind = Kind::file;
    source.file = *file;
    source.hints = hints_for(options, name);
    return source;
}

data::Array Source::open(Scalar scalar, std::size_t width) const {
    data::Shape numbers = shape;
    if (width > 1) {
        numbers.push_back(width);
    }
    switch (kind) {
    case Kind::zeros: return {"zeros", scalar, numbers, {}};
    case Kind::iota: return counting_array(scalar, numbers);
    case Kind::random: return random_array(scalar, numbers, seed);
    default: break;
    }
    const Progress progress("reading " + (file.path == "-" ? "standard input" : file.path));
    return data::open_array(file, {scalar, width, hints}, note);
}

std::string known_sources() {
    return fmt::format("zeros:N, iota:N, random:N, or a file that ends in {}", data::known_extensions);
}

data::Shape shape_of(const Dims& dims) {
    data::Shape shape;
    for (std::size_t axis = dims.rank(); axis-- > 0;) {
        shape.push_back(dims[axis]);
    }
    return shape;
}

std::optional<std::string> value_for(const std::vector<std::string>& values, const std::string& name) {
    std::optional<std::string> for_all;
    for (const std::string& value : values) {
        if (value.starts_with(name + "=")) {
            return value.substr(name.size() + 1);
        }
        for_all = value.find('=') == std::string::npos ? value : for_all;
    }
    return for_all;
}

void check_hints(const Options& options, const std::vector<std::string>& names) {
    for (const auto* values : {&options.separators, &options.decimals, &options.lines, &options.types}) {
        std::set<std::string> seen;
        for (const std::string& value : *values) {
            const std::string name = value.substr(0, value.find('='));
            if (!seen.insert(name == value ? "" : name).second) {
                throw UsageError(
                    fmt::format("'{}' is a second value of its option for the same data", value));
            }
            if (name != value && std::ranges::count(names, name) == 0) {
                throw UsageError(fmt::format("'{}' is for '{}', which is none of: {}", value, name,
                                             fmt::join(names, ", ")));
            }
            hints_for(options, name);
        }
    }
}

} // namespace oclpp::cli
