#include "data/npy.hpp"
#include "fuzz.hpp"

using namespace oclpp::data;
using oclpp::fuzz::expect;

namespace {

std::string rewritten(std::string_view bytes) {
    const Array array = read_npy(Input::of(bytes, "'fuzz.npy'"));
    expect(array.size_bytes() < bytes.size(), "an array is no larger than its file");
    std::string written;
    write_npy(array, [&](std::string_view part) { written += part; });
    return written;
}

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string once;
    try {
        once = rewritten(oclpp::fuzz::as_text(data, size));
    } catch (const DataError& error) {
        expect(std::string_view(error.what()).starts_with("'fuzz.npy'"), "a refusal names the file");
        return 0;
    }
    expect(rewritten(once) == once, "what was read is written and read again whole");
    return 0;
}
