// What is refused before a driver sees a module, so these run on any device.
#include "support/support.hpp"

namespace oclpp::test {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t op(std::uint32_t words, std::uint32_t code) {
    return (words << 16U) | code;
}

/// An empty kernel "k", and a 16-bit specialisation constant with the id 7.
const Words least{
    0x07230203, 0x00010000, 0,         7,   0,         op(2, 17),  4, op(2, 17),  6,
    op(2, 17),  22,                                                      // capabilities
    op(3, 14),  2,          2,                                           // memory model
    op(4, 15),  6,          1,         'k',                              // entry point
    op(4, 71),  6,          1,         7,                                // SpecId
    op(2, 19),  2,          op(3, 33), 3,   2,                           // void, and its function type
    op(4, 21),  5,          16,        0,   op(4, 50), 5,          6, 0, // the constant and its type
    op(5, 54),  2,          1,         0,   3,         op(2, 248), 4, op(1, 253), op(1, 56)};

} // namespace

TEST_CASE_FIXTURE(OnQueue, "a SPIR-V module that is cut short anywhere, or is something else, is refused") {
    const auto bytes = std::as_bytes(std::span(least));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK_FAILS(Program::builder().il(bytes.first(size)).build(context), "no usable SPIR-V module");
    }
    CHECK_FAILS(Program::builder().il(std::string("kernel void k(global int* out) {}")).build(context),
                "magic number");
    CHECK_FAILS(Program::builder().il(std::string("BC\xC0\xDE") + std::string(20, 'x')).build(context),
                "LLVM bitcode");
    Words shader = least;
    shader[13] = 1;
    CHECK_FAILS(Program::builder().il(shader).build(context), "not for OpenCL");
    CHECK_FAILS(Program::builder().il_file("missing.spv").build(context), "missing.spv");
    CHECK_FAILS(Program::builder().il(least).src("").build(context), "not from both");
    Words future = least;
    future[1] = 0x00090000;
    CHECK_FAILS_AS(Unsupported, Program::builder().il(future).build(context), queue.device().name(),
                   "SPIR-V");
}

TEST_CASE_FIXTURE(OnQueue, "specialisation constants are checked against the module") {
    const auto with = [&](std::uint32_t id, auto value) {
        return Program::builder().il(least).spec_constant(id, value).build(context);
    };
    CHECK_FAILS(with(3, 1), "no specialisation constant 3", "it has 7");
    CHECK_FAILS(with(7, 1.0F), "is an integer of 16 bits, but got a float of 32 bits");
    CHECK_FAILS(with(7, true), "got a bool");
    CHECK_FAILS(with(7, 65536), "does not hold 65536");
    CHECK_FAILS(with(7, -32769), "does not hold -32769");
    CHECK_FAILS(Program::builder().src("").spec_constant(1, 1).build(context), "is for SPIR-V");
}

} // namespace oclpp::test
