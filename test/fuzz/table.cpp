// The input's first line is a request, and the rest is the table. In the request the first five characters
// choose the type, the width, the separator, the decimal mark and the lines, and "0" is no hint. The columns
// follow.
#include "data/table.hpp"
#include "data/scalars.hpp"
#include "fuzz.hpp"

#include <algorithm>

using namespace oclpp::data;
using oclpp::fuzz::expect;

namespace {

TableRequest request_of(std::string line) {
    line.resize(std::max<std::size_t>(line.size(), 5), '0');
    const auto choice = [&](std::size_t at, unsigned count) {
        return static_cast<unsigned char>(line[at] - '0') % count;
    };
    TableRequest request{static_cast<oclpp::Scalar>(choice(0, 11)), line.substr(5), choice(1, 4), {}};
    if (const std::size_t which = choice(2, 7); which != 0) {
        request.hints.separator = std::array{',', ';', '\t', '|', spaces, no_separator}.at(which - 1);
    }
    if (const std::size_t which = choice(3, 3); which != 0) {
        request.hints.decimal_mark = which == 1 ? '.' : ',';
    }
    const std::size_t lines = choice(4, 16);
    request.hints.first_line = lines % 4;
    request.hints.last_line = lines % 4 == 0 || lines < 4 ? 0 : (lines % 4) + (lines / 4) - 1;
    return request;
}

std::string rewritten(std::string_view text, const TableRequest& request, char separator) {
    const Array array = read_table(Input::of(text, "'fuzz.csv'"), request, [](const std::string&) {});
    expect(array.count() != 0, "a table has numbers");
    std::string written;
    write_table(array, array.count() / array.shape[0], separator,
                [&](std::string_view part) { written += part; });
    return written;
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input = oclpp::fuzz::as_text(data, size);
    const std::size_t end = std::min(input.find('\n'), size);
    const TableRequest request = request_of(std::string(input.substr(0, end)));
    const char separator = std::array{',', '\t', spaces}.at(size % 3);
    std::string once;
    try {
        once = rewritten(input.substr(std::min(end + 1, size)), request, separator);
    } catch (const DataError& error) {
        expect(std::string_view(error.what()).starts_with("'fuzz.csv'"), "a refusal names the file");
        return 0;
    }
    expect(rewritten(once, {request.scalar, "", 1, {}}, separator) == once,
           "what was read is written and read again whole, with no hint");
    return 0;
}
