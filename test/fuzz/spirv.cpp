#include "program/source/spirv.hpp"

#include "fuzz.hpp"

using namespace oclpp::detail;
using oclpp::fuzz::expect;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string checked;
    try {
        checked = specialised_spirv(oclpp::fuzz::as_text(data, size), {});
    } catch (const oclpp::Error&) {
        return 0;
    }
    expect(checked.size() == size && specialised_spirv(checked, {}) == checked,
           "a module that passes keeps its size, and passes again");
    return 0;
}
