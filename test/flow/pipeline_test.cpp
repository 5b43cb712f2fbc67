#include "support/support.hpp"

#include <set>

namespace oclpp::test {
namespace {

struct Piped : OnQueue {
    Kernel saxpy = kernel("saxpy");

    [[nodiscard]] auto step() const {
        return [this](const Chunk& chunk, const Buffer<float>& y, const Buffer<float>& x) {
            saxpy.cmd().args(y, x, 2.0F).for_each(chunk.len).queue(chunk.queue).enq();
        };
    }
};

} // namespace

TEST_CASE_FIXTURE(Piped, "a pipeline covers ranges of any length, staged or not, and reports progress") {
    for (const StagingMode mode : {StagingMode::always, StagingMode::automatic}) {
        set_staging(context, {.mode = mode});
        for (const std::size_t count : {0U, 1U, 1024U, 10007U}) {
            const Floats x = iota<float>(count);
            Floats y(count, 1);
            std::vector<std::size_t> reports;
            const auto report = [&](const PipelineProgress& progress) {
                CHECK(progress.total == count);
                reports.push_back(progress.done);
            };
            Pipeline(queue, {.chunk_len = 1024, .depth = 3, .on_progress = report})
                .run(step(), in_out(y), input_only(x));
            Floats expected(count);
            std::ranges::transform(x, expected.begin(), [](float value) { return (2 * value) + 1; });
            CHECK(y == expected);
            CHECK(reports.size() == (count + 1023) / 1024);
            CHECK(std::ranges::is_sorted(reports));
        }
    }
}

TEST_CASE_FIXTURE(Piped, "a stream keeps its order in bounded memory") {
    constexpr std::size_t total = 20000;
    std::size_t produced = 0;
    Ints consumed;
    std::set<cl_mem> roots;
    const Pipeline pipeline(queue, {.chunk_len = 512, .depth = 2});
    const std::size_t count = pipeline.stream<int>(
        [&](std::span<int> room) {
            CHECK(produced - consumed.size() <= 512);
            const std::size_t len = std::min(total - produced, 1 + (produced * 7 % room.size()));
            std::ranges::copy(iota(len, static_cast<int>(produced)), room.begin());
            produced += len;
            return len;
        },
        [&](const Chunk& chunk, const Buffer<int>& in, const Buffer<int>& out) {
            CHECK(chunk.offset + chunk.len == produced);
            roots.insert(in.is_sub_buffer() ? in.mem_info<MemInfo::associated_memobject>() : in.handle());
            in.copy(out).enq();
        },
        [&](std::span<const int> values) { consumed.insert(consumed.end(), values.begin(), values.end()); });
    CHECK(count == total);
    CHECK(consumed == iota(total));
    CHECK(roots.size() == 2);
}

TEST_CASE_FIXTURE(Piped, "a pipeline passes errors on, and works afterwards") {
    const Pipeline pipeline(queue, {.chunk_len = 100});
    const Floats x(1000, 1);
    Floats y(1000);
    const auto failing_at_three = [&](auto fail) {
        return [&, fail](const Chunk& chunk, const Buffer<float>& out) {
            out.fill(5).enq();
            if (chunk.index == 3) {
                fail(out);
            }
        };
    };
    CHECK_THROWS_WITH(
        pipeline.run(failing_at_three([](const auto&) { throw std::runtime_error("step"); }), output_only(y)),
        "step");
    const UserEvent doomed(context);
    doomed.fail("in chunk three");
    CHECK_FAILS(pipeline.run(failing_at_three([&](const auto& out) { out.fill(6).ewait(doomed).enq(); }),
                             output_only(y)),
                "in chunk three");
    CHECK(y[299] == 5);
    CHECK(y[300] == 0);
    CHECK_FAILS(pipeline.run(step(), in_out(std::span(y).first(9)), input_only(x)), "one length",
                "9 elements");
    CHECK_FAILS(
        pipeline.stream<int>([](auto room) { return room.size() + 1; }, [](auto&&...) {}, [](auto) {}),
        "room for 100");
    CHECK_FAILS(Pipeline(queue, {.depth = 0}), "depth");
    std::ranges::fill(y, 0.0F);
    pipeline.run(step(), in_out(y), input_only(x));
    CHECK(y == Floats(1000, 2));
}

TEST_CASE_FIXTURE(OnQueue, "what a step leaves unwritten of an output is zero") {
    const Ints in{7, 8, 9, 10, 11};
    Ints out(5, -1);
    Pipeline(queue, {.chunk_len = 2, .depth = 1})
        .run(
            [](const Chunk& chunk, const Buffer<int>& to, const Buffer<int>& from) {
                if (chunk.index == 0) {
                    from.copy(to).queue(chunk.queue).enq();
                }
            },
            output_only(out), input_only(in));
    CHECK(out == Ints{7, 8, 0, 0, 0});
}

} // namespace oclpp::test
