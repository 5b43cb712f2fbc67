#include "offload/tool/manifest.hpp"

#include "fuzz.hpp"

#include <oclpp/base/error.hpp>

using namespace oclpp::detail;
using oclpp::fuzz::expect;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string written;
    try {
        written = write_manifest(read_manifest(oclpp::fuzz::as_text(data, size), "given.manifest"));
    } catch (const oclpp::Error& error) {
        expect(std::string_view(error.what()).find("given.manifest") != std::string_view::npos,
               "a refusal names the file");
        return 0;
    }
    expect(write_manifest(read_manifest(written, "written")) == written,
           "what was read is written and read again whole");
    return 0;
}
