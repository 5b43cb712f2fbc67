// The input is a source and up to three headers, a.h to c.h, with a form feed between them.
#include "base/text.hpp"
#include "fuzz.hpp"
#include "program/source/code.hpp"

#include <algorithm>

using namespace oclpp::detail;
using oclpp::fuzz::expect;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input = oclpp::fuzz::as_text(data, size);
    // Such names could lead out of the working folder.
    for (const std::string_view part : {"\"/", "</", "\"\\", "<\\", ".."}) {
        if (contains(input, part)) {
            return 0;
        }
    }
    std::vector<std::string> parts = split(input, "\f");
    parts.resize(4);
    ProgramSpec spec;
    spec.pieces = {{"main.cl", parts[0]}};
    spec.headers = {{"a.h", parts[1]}, {"b.h", parts[2]}, {"c.h", parts[3]}};
    Source source;
    try {
        source = expand_source(spec);
    } catch (const oclpp::Error&) {
        return 0;
    }
    expect(source.origins.size() == static_cast<std::size_t>(std::ranges::count(source.text, '\n')),
           "each line has an origin");
    expect(std::ranges::all_of(source.origins,
                               [&](Source::Origin origin) { return origin.file < source.files.size(); }),
           "each origin names a file");
    const Code code({&source});
    expect(dimensions_used(code, "k").value_or(1) <= 3, "a kernel has up to three dimensions");
    (void)image_functions(code, "k", 0);
    expect(estimate_private_bytes(code, "k") <= UINT32_MAX, "the estimate of private memory is bounded");
    const bool splits = can_be_split(code, "k");
    expect(!(splits && source.opaque), "a kernel that may have unseen code is not split");
    return 0;
}
