#pragma once

// Data files of any format, told apart by their extensions.

#include "data/output.hpp"
#include "data/table.hpp"

namespace oclpp::data {

enum class Format : std::uint8_t { npy, bin, png, csv, tsv, txt };

inline bool is_table(Format format) {
    return format >= Format::csv;
}

/// The list that messages give.
inline constexpr std::string_view known_extensions = ".npy, .csv, .tsv, .txt, .bin or .png";

/// A file, as the command line names it: "PATH", "PATH:COLUMNS" for a table, or "PATH:index" for a picture.
/// "-" is text on a standard stream.
struct FileName {
    /// Nothing if the extension is not known.
    static std::optional<FileName> parse(const std::string& text);

    std::string path;
    Format format = Format::npy;
    /// What follows the colon.
    std::string part;
};

/// What the numbers are for. A .npy file and a picture keep their own type.
struct Wanted {
    Scalar scalar = Scalar::f32;
    /// As in TableRequest. A picture with fewer channels is given this many, if it can be.
    std::size_t width = 1;
    TableHints hints;
};

/// Throws DataError. A .bin file gives one axis.
Array open_array(const FileName& file, const Wanted& wanted, const Notes& notes);

/// Writes all of `array`; the file appears at `commit`. A table's lines are the last of several axes.
/// Throws DataError.
[[nodiscard]] OutputFile write_array(Array array, const FileName& file, const Notes& notes);

} // namespace oclpp::data
