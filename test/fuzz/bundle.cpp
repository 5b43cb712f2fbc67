#include "archives.hpp"
#include "offload/bundle_format.hpp"

using namespace oclpp::detail;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    oclpp::fuzz::try_archive(oclpp::fuzz::as_text(data, size),
                             [](std::string_view bytes) { return write_bundle(read_bundle(bytes)); });
    return 0;
}
