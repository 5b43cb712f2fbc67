// The format of saved binaries and of cache entries.
#include "archives.hpp"
#include "program/cache/saved_format.hpp"

using namespace oclpp::detail;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    oclpp::fuzz::try_archive(oclpp::fuzz::as_text(data, size),
                             [](std::string_view bytes) { return write_saved(read_saved(bytes)); });
    return 0;
}
