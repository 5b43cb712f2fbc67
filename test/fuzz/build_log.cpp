#include "base/text.hpp"
#include "fuzz.hpp"
#include "program/source/source.hpp"

using namespace oclpp::detail;
using oclpp::fuzz::expect;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view log = oclpp::fuzz::as_text(data, size);
    const Source source{
        .text = "a\nb\nc\n", .files = {"@first", "@second"}, .origins = {{0, 1}, {1, 70}, {0, 3}}};
    const std::string mapped = map_log(log, source);
    expect(contains(mapped, "@") || mapped == map_log(log, {}), "a log changes only where a file is named");
    expect(map_log(cat(log, "\n<kernel>:2:5: error"), source).ends_with("@second:70:5: error"),
           "a line is mapped whatever came before it");
    return 0;
}
