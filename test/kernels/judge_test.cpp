// That the samples' verification notices a wrong result.
#include "fixture.hpp"
#include "measure/trial.hpp"

#include <set>

namespace oclpp::test {

using measure::ExactSum;
using measure::Judge;

TEST_CASE_FIXTURE(OnKernels,
                  "each sample's verification notices a kernel that does nothing, or a wrong number") {
    for (const measure::Sample& sample : measure::samples()) {
        if (skipped(sample.name == "blur" && !device.supports_images(), "images")) {
            continue;
        }
        INFO(sample.name);
        const measure::Request request{.n = 37};
        measure::Task task(sample, queue, request);
        const measure::Trial trial = sample.prepare(task);
        const measure::Job kernel = trial.build(Tuning::automatic);
        CHECK(trial.judge(kernel).mismatch == "");
        CHECK(trial.judge([] {}).mismatch != "");
        // Blur's output is only a copy of its image.
        for (const auto& [name, output] : sample.name == "blur" ? decltype(trial.outputs)() : trial.outputs) {
            const Buffer<uint> words = output.bytes.as<uint>();
            const auto one_wrong = [&] {
                kernel();
                words.map().write().enq()[words.len() / 2] ^= 1U << 22U;
            };
            CHECK(trial.judge(one_wrong).mismatch != "");
        }
    }
}

TEST_CASE_FIXTURE(OnKernels, "the verification of pairs notices a sort that is not stable") {
    const measure::Sample& sample = *measure::find_sample("sort");
    const measure::Request request{.inputs = {{"keys", measure::upload(queue, {3}, Ints{5, 5, 1})},
                                              {"values", measure::upload(queue, {3}, Ints{10, 20, 30})}}};
    measure::Task task(sample, queue, request);
    const measure::Trial trial = sample.prepare(task);
    const auto mismatch_of = [&](const Ints& keys, const Ints& values) {
        trial.outputs.at("keys").bytes.as<int>().write(keys).enq();
        trial.outputs.at("values").bytes.as<int>().write(values).enq();
        return trial.verify().mismatch;
    };
    CHECK(mismatch_of({1, 5, 5}, {30, 10, 20}) == "");
    CHECK(mismatch_of({1, 5, 5}, {30, 20, 10}) == "the bits of values[1] is 20, not 10");
    CHECK(mismatch_of({5, 1, 5}, {10, 30, 20}) == "keys[1] is 1, after 5");
    CHECK(mismatch_of({1, 1, 5}, {30, 10, 20}) == "the keys are in order, but are not those that went in");
}

TEST_CASE("a sum may be off by its roundings, and not finite only if its terms allow that") {
    const auto passes = [](float got, const Floats& terms) {
        ExactSum sum;
        for (const float term : terms) {
            sum.add(term);
        }
        Judge judge(1);
        judge.close("sum", 0, got, sum, terms.size());
        return judge.verdict().mismatch.empty();
    };
    CHECK(passes(0, {1e8F, 1, -1e8F}));
    CHECK_FALSE(passes(3.001F, {1, 2}));
    CHECK_FALSE(passes(not_a_number, {1, 2}));
    CHECK_FALSE(passes(infinity, {1, 2}));
    CHECK(passes(infinity, {3e38F, 3e38F, -3e38F}));
    CHECK(passes(not_a_number, {1, not_a_number}));
    CHECK_FALSE(passes(1, {1, infinity}));
}

TEST_CASE("a costly result is checked in each column, and at its end") {
    constexpr std::size_t side = 512;
    std::set<std::size_t> columns;
    Sizes visited;
    measure::for_spread(side * side, 8100, [&](std::size_t index) {
        columns.insert(index % side);
        visited.push_back(index);
    });
    CHECK(visited.size() < side * side / 50);
    CHECK(columns.size() == side);
    CHECK(visited.back() == (side * side) - 1);
}

} // namespace oclpp::test
