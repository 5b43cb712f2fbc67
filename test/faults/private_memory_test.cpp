// A CPU driver keeps a whole group's private arrays on one stack. These tests look at the groups that the
// library chooses, for a stack of a stated size.
#include "faults/replaced.hpp"

namespace oclpp::test {

TEST_CASE("groups leave room for private arrays, however the text declares them") {
    constexpr std::size_t stack = std::size_t{1} << 20U;
    const OnQueue on = with_quirks([](Quirks& table) { table.group_stack_bytes = stack; });
    std::size_t group = 0;
    const auto watch =
        watched(clEnqueueNDRangeKernel, [&](auto, auto, auto, auto, auto, const std::size_t* local, auto...) {
            group = local != nullptr ? local[0] : SIZE_MAX;
        });
    const auto group_of = [&](const std::string& before, const std::string& body) {
        const auto out = on.buffer(Ints(1024));
        on.kernel_of(before + "\nkernel void k(global int* out) { " + body + " out[get_global_id(0)] = 1; }")
            .cmd()
            .args(out)
            .for_each(1024)
            .enq();
        CHECK(out.read_vec() == Ints(1024, 1));
        return group;
    };
    // Each has 8 KiB.
    for (const auto& [before, body] : std::vector<std::pair<std::string, std::string>>{
             {"", "int t[2048];"},
             {"", "float4 a, t[16][32] = {{0}};"},
             {"#define N (2 * M)\n#define M 1024", "private int t[N];"},
             {"enum { n = 2048 };", "int t[n];"},
             {"typedef struct { int v[512]; } Row;", "Row rows[4];"},
             {"void helper(void) { int t[2048]; }", "helper();"},
             {"#define TABLE(name) int name[2048]", "TABLE(t);"},
         }) {
        CAPTURE(body);
        CHECK(group_of(before, body) <= stack / 8192 / 2);
    }
    const std::size_t usual = group_of("", "");
    CHECK(group_of("", "int t[8]; t[0] = out[2048 * 0];") == usual);
    CHECK(group_of("constant int table[2048] = {0};", "(void)table[2047];") == usual);
    CHECK(group_of("void unused(void) { int t[2048]; }", "") == usual);
}

} // namespace oclpp::test
