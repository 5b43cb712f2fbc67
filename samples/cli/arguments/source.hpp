#pragma once

#include "data/file.hpp"
#include "options.hpp"

#include <oclpp/base/dims.hpp>

namespace oclpp::cli {

/// Where the contents of a buffer or an image come from: a VALUE of the command line.
struct Source {
    enum class Kind : std::uint8_t { zeros, iota, random, file };

    /// Nothing if `value` is none of these. Throws UsageError if a size, or a hint for text, is malformed.
    static std::optional<Source> parse(const std::string& name, const std::string& value,
                                       const Options& options, unsigned seed);

    /// The numbers, for elements of `width` components; 0 is for the scalars of a matrix. A file keeps its
    /// own type, if it has one. For zeros there is no reader.
    [[nodiscard]] data::Array open(Scalar scalar, std::size_t width) const;
    [[nodiscard]] bool is(data::Format format) const { return kind == Kind::file && file.format == format; }
    [[nodiscard]] bool is_table() const { return kind == Kind::file && data::is_table(file.format); }

    Kind kind = Kind::zeros;
    /// The shape of generated data, in elements.
    data::Shape shape;
    unsigned seed = 0;
    data::FileName file;
    data::TableHints hints;
};

/// The forms that a source can have, for messages.
std::string known_sources();

/// The shape of an array of this size, in which X is the last axis.
data::Shape shape_of(const Dims& dims);

/// What an option of the form [NAME=]VALUE has for `name`: its own value, else the one that is for all.
std::optional<std::string> value_for(const std::vector<std::string>& values, const std::string& name);

/// Throws UsageError if --separator, --decimal or --lines is malformed, or if one of them or --type is for
/// none of `names`.
void check_hints(const Options& options, const std::vector<std::string>& names);

} // namespace oclpp::cli
