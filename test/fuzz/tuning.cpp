// The format of the tuner's results.
#include "archives.hpp"
#include "tuner/results.hpp"

using namespace oclpp::detail;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    oclpp::fuzz::try_archive(oclpp::fuzz::as_text(data, size),
                             [](std::string_view bytes) { return encode_results(decode_results(bytes)); });
    return 0;
}
