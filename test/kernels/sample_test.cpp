#include "fixture.hpp"
#include "measure/task.hpp"

#include <cmath>
#include <set>

namespace oclpp::test {
namespace {

using measure::Data;
using measure::Outcome;
using measure::Request;
using measure::Shape;
using Bytes = std::vector<std::uint8_t>;

template <class T>
std::vector<T> numbers(const Data& data) {
    REQUIRE(data.scalar == element_type<T>().scalar);
    return data.bytes.as<T>().read_vec();
}

struct OnSamples : OnKernels {
    template <class T>
    [[nodiscard]] Data data(const std::vector<T>& values, const Shape& shape = {}) const {
        return measure::upload(queue, shape.empty() ? Shape{values.size()} : shape, values);
    }

    [[nodiscard]] Outcome run(std::string_view name, Request request) const {
        INFO(name);
        request.budget = 0;
        Outcome outcome = run_sample(*measure::find_sample(name), queue, request);
        CHECK(outcome.verdict.mismatch == "");
        return outcome;
    }

    template <class T>
    [[nodiscard]] std::vector<T> output(std::string_view name, const Request& request) const {
        return numbers<T>(
            run(name, request).outputs.at(std::string(measure::find_sample(name)->outputs.front())));
    }

    [[nodiscard]] std::string refusal(std::string_view name, const Request& request) const {
        try {
            return run(name, request).size;
        } catch (const std::invalid_argument& error) {
            return error.what();
        }
    }
};

} // namespace

TEST_CASE_FIXTURE(OnSamples,
                  "each sample runs on generated data, and reports its rate and the device's limit") {
    for (const measure::Sample& sample : measure::samples()) {
        if (skipped(sample.name == "blur" && !device.supports_images(), "images")) {
            continue;
        }
        INFO(sample.name);
        std::string stages;
        const Outcome outcome =
            run(sample.name, {.n = 67, .on_stage = [&](std::string_view stage) { stages += stage.front(); }});
        CHECK(stages == "pbtv");
        CHECK(outcome.n == 67);
        CHECK(outcome.verdict.checked == outcome.verdict.total);
        CHECK(outcome.verdict.total > 0);
        CHECK(std::isnormal(outcome.seconds));
        CHECK(std::isnormal(outcome.share()));
        CHECK(outcome.outputs.contains(std::string(sample.outputs.front())));
        REQUIRE(static_cast<bool>(outcome.picture) == sample.draws);
        if (sample.draws) {
            const Bytes channels = numbers<std::uint8_t>(outcome.picture());
            CHECK(outcome.picture().shape.at(2) == 3);
            CHECK(std::set(channels.begin(), channels.end()).size() > 3);
        }
        if (sample.name != "blur") {
            CHECK(run(sample.name, {.n = 0}).rate == 0);
        }
    }
}

TEST_CASE_FIXTURE(OnSamples, "the samples of arrays take the caller's data, and leave it as it is") {
    const Data y = data(Floats{1, 2, infinity});
    CHECK(output<float>("saxpy", {.inputs = {{"x", y}, {"y", y}}, .settings = {{"a", "3"}}}) ==
          Floats{4, 8, infinity});
    CHECK(numbers<float>(y) == Floats{1, 2, infinity});

    const Data bytes = data(Bytes{200, 100, 200});
    CHECK(output<std::uint64_t>("reduce", {.inputs = {{"x", bytes}}}).at(0) == 500);
    CHECK(output<std::uint8_t>("reduce", {.inputs = {{"x", bytes}}, .settings = {{"op", "min"}}}) ==
          Bytes{100});
    CHECK(std::isnan(output<float>("reduce", {.inputs = {{"x", data(Floats{1, not_a_number})}},
                                              .settings = {{"op", "max"}}})
                         .at(0)));
    CHECK(output<std::uint8_t>("scan", {.inputs = {{"x", bytes}}, .settings = {{"kind", "exclusive"}}}) ==
          Bytes{0, 200, 44});
    CHECK(output<float>("scan", {.inputs = {{"x", data(random_values<float>(70001))}}}).size() == 70001);
    CHECK(output<std::uint64_t>("histogram", {.inputs = {{"bytes", bytes}}}).at(200) == 2);

    const Outcome sorted =
        run("sort", {.inputs = {{"keys", data(Floats{2, -1, 2})}, {"values", data(Ints{7, 8, 9})}}});
    CHECK(numbers<float>(sorted.outputs.at("keys")) == Floats{-1, 2, 2});
    CHECK(numbers<int>(sorted.outputs.at("values")) == Ints{8, 7, 9});
}

TEST_CASE_FIXTURE(OnSamples, "the samples of matrices and bodies take the caller's data") {
    const Data wide = data(Floats{1, 2, 3, 4, 5, 6}, {2, 3});
    const Data tall = run("transpose", {.inputs = {{"x", wide}}}).outputs.at("y");
    CHECK(tall.shape == Shape{3, 2});
    CHECK(output<float>("sgemm", {.inputs = {{"a", wide}, {"b", tall}}}) == Floats{14, 32, 32, 77});

    const Floats moved = output<float>("nbody", {.inputs = {{"positions", data(Floats{1, 2, 3, 9}, {1, 4})},
                                                            {"velocities", data(Floats{1, 0, -1}, {1, 3})}},
                                                 .settings = {{"steps", "4"}, {"dt", "0.5"}}});
    CHECK(moved == Floats{3, 2, 1, 9});
}

TEST_CASE_FIXTURE(OnSamples, "blur keeps a picture's type and channels") {
    if (skipped(!device.supports_images(), "images")) {
        return;
    }
    const auto grey = random_values<std::uint16_t>(35);
    CHECK(output<std::uint16_t>(
              "blur", {.inputs = {{"picture", data(grey, {5, 7})}}, .settings = {{"sigma", "0"}}}) == grey);
    const Outcome wide = run("blur", {.inputs = {{"picture", data(random_values<float>(70), {5, 7, 2})}},
                                      .settings = {{"sigma", "40"}}});
    CHECK(wide.picture().shape == Shape{5, 7, 2});
}

TEST_CASE_FIXTURE(OnSamples, "a sample says which algorithm ran") {
    for_tunings({Tuning::nvidia}, [&](Tuning tuning) {
        CHECK(run("scan", {.n = 5, .tuning = tuning}).tuning == Tuning::nvidia);
        CHECK(run("reduce", {.n = 5, .tuning = tuning}).tuning == Tuning::gpu);
    });
    CHECK(run("nbody", {.n = 5}).tuning == Tuning::automatic);
    CHECK(measure::tuning_named("gpu") == Tuning::gpu);
    CHECK_THROWS_WITH((void)measure::tuning_named("fast"),
                      "there is no tuning 'fast'; there are: automatic cpu gpu nvidia");
}

TEST_CASE_FIXTURE(OnSamples, "a sample refuses a request that doesn't suit it") {
    const Data two = data(Floats{1, 2});
    const Data matrix = data(Floats(6), {2, 3});
    CHECK(refusal("saxpy", {.settings = {{"b", "1"}}}) == "saxpy has no setting 'b'; it has a");
    CHECK(refusal("saxpy", {.settings = {{"a", "1x"}}}) == "saxpy needs a finite float for a, but got '1x'");
    CHECK(refusal("reduce", {.settings = {{"op", "mean"}}}) ==
          "reduce needs one of sum, min, max for op, but got 'mean'");
    CHECK(refusal("nbody", {.settings = {{"steps", "0"}}}).starts_with("nbody needs a whole number from 1"));
    CHECK(refusal("mandelbrot", {.inputs = {{"x", two}}}) == "mandelbrot has no input 'x'; it has none");
    CHECK(refusal("saxpy", {.inputs = {{"x", two}}}).starts_with("saxpy needs the input 'y' too"));
    CHECK(refusal("scan", {.n = 2, .inputs = {{"x", two}}})
              .starts_with("scan was given data, so it takes no size"));
    CHECK(refusal("histogram", {.inputs = {{"bytes", two}}}) ==
          "histogram can't take bytes of float; it takes uchar");
    CHECK(refusal("scan", {.inputs = {{"x", data(Floats(2), {3})}}}).ends_with("but got one of 8 bytes"));
    CHECK(refusal("saxpy", {.inputs = {{"x", two}, {"y", matrix}}}).ends_with("x has 2 numbers and y has 6"));
    CHECK(refusal("sort", {.inputs = {{"keys", two}, {"values", matrix}}}).ends_with("2 keys and 6 values"));
    CHECK(
        refusal("sgemm", {.inputs = {{"a", matrix}, {"b", matrix}}}).ends_with("a is 2 x 3 and b is 2 x 3"));
    CHECK(refusal("transpose", {.inputs = {{"x", two}}}).ends_with("but x is 2"));
    CHECK(
        refusal("nbody", {.inputs = {{"positions", matrix}}}).starts_with("nbody needs positions of N x 4"));
    CHECK(refusal("blur", {.n = 0}).ends_with("the picture is 0 x 0 x 3"));
    CHECK_FAILS(run("sgemm", {.n = std::size_t{1} << 32U}), "above the limit", device.name());
}

} // namespace oclpp::test
