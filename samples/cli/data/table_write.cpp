#include "data/scalars.hpp"
#include "data/table.hpp"
#include "data/table_number.hpp"

#include <fmt/compile.h>

namespace oclpp::data {
namespace {

std::string with_spaces(std::string_view text) {
    std::string spaced;
    for (const char c : text) {
        spaced.append(1, c).append(c == ',' ? " " : "");
    }
    return spaced;
}

} // namespace

void write_table(const Array& array, std::size_t columns, char separator, const Sink& sink) {
    std::string text;
    std::size_t column = 0;
    bool spaced = false;
    for_each_block(array, size_of(array.scalar), [&](std::size_t offset, std::span<const std::byte> block) {
        text.clear();
        for (std::size_t at = 0; at < block.size(); at += size_of(array.scalar)) {
            std::array<char, 64> digits{};
            char* const end = with_scalar(array.scalar, [&]<class T>(T) {
                return fmt::format_to(digits.data(), FMT_COMPILE("{}"),
                                      +static_cast<Plain<T>>(load<T>(&block[at])));
            });
            column = column + 1 == columns ? 0 : column + 1;
            text.append(digits.data(), end).push_back(column == 0 ? '\n' : separator);
        }
        // "1,5" and "1,500,250" could each be one number, and "1, 5" can't.
        spaced = spaced || (offset == 0 && separator == ',' && columns > 1 &&
                            is_number(text.substr(0, text.find('\n'))));
        sink(spaced ? with_spaces(text) : text);
    });
}

} // namespace oclpp::data
