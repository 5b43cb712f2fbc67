#include "support/support.hpp"

#include <oclpp/tuner.hpp>

#include <set>

namespace oclpp::test {
namespace {

using Outcome = TunerTrial::Outcome;

/// A variant takes thousands of times longer for each unit of `waste`, which is far beyond any noise.
constexpr const char* wasteful = R"(
    #if FLAW == 1
    #error flawed
    #endif
    kernel void k(global float* y, int waste) {
        uint state = get_global_id(0);
        for (int i = 0; i < waste * 20000; ++i) state = state * 1664525 + (state >> 7) + 1;
        y[get_global_id(0)] = y[get_global_id(0)] * (FLAW == 2 ? 2.001f : 2) + (state == UINT_MAX);
    })";

struct OnTuner : OnQueue {
    TempFolder folder;
    ScopedVariable cache{"OCLPP_CACHE_DIR", (folder.path / "cache").string()};
    Buffer<float> y = buffer(iota<float>(64));

    /// The host's clock, which the tuner takes where the device has none, is too noisy for these short
    /// kernels.
    [[nodiscard]] static bool has_a_clock() {
        return !has_fault(Backend::rusticl, "gives constants for profiling times");
    }

    [[nodiscard]] TunerBuilder tuner() const {
        return Tuner::builder()
            .queue(queue)
            .program(Program::builder().define("FLAW", 0).src(wasteful))
            .name("k")
            .launch([this](const Kernel& k, const Choice& c) {
                return k.cmd().args(y, c["waste"]).global_work_size(64);
            });
    }
};

} // namespace

TEST_CASE_FIXTURE(OnTuner,
                  "the tuner tries all of a small space, skips what fails, and restores the memory") {
    std::vector<std::size_t> reported;
    const Tuned best =
        tuner()
            .define("FLAW", {0, 1, 2})
            .vary("waste", {2, 0})
            .vary("group", std::vector{16, 48})
            .only_if([](const Choice& c) { return c["group"] == 16 || c["waste"] == 0; })
            .launch([&](const Kernel& k, const Choice& c) {
                return k.cmd().args(y, c["waste"]).global_work_size(64).local_work_size(c["group"]);
            })
            .on_trial([&](const TunerTrial&, std::size_t done, std::size_t planned) {
                reported.push_back((100 * planned) + done);
            })
            .tune();
    CHECK(best.seconds() >= 1e-7);
    if (has_a_clock()) {
        CHECK(printed(best.choice()) == "FLAW=0 waste=0 group=16");
        CHECK(best.trials().at(1).runs > best.trials().at(0).runs);
    }
    CHECK(!best.from_cache());
    CHECK(reported == iota<std::size_t>(9, 901));
    std::vector<Outcome> outcomes;
    std::ranges::transform(best.trials(), std::back_inserter(outcomes), &TunerTrial::outcome);
    using enum TunerTrial::Outcome;
    REQUIRE(outcomes == std::vector{measured, measured, launch_failed, build_failed, build_failed,
                                    build_failed, wrong_result, wrong_result, launch_failed});
    check_parts(best.trials()[3].error, {"flawed"});
    check_parts(best.trials()[6].error, {"element 1 of argument 0 'y' differs"});
    CHECK(y.read_vec() == iota<float>(64));
    best.kernel().cmd().args(y, 0).for_each(64).enq();
    CHECK(y.read_at(5) == 10);
    CHECK_FAILS(best.choice()["grup"], "no parameter 'grup'", "group=16");
}

TEST_CASE_FIXTURE(OnTuner, "a tolerance or the user's check decides what is right") {
    const TunerBuilder two = tuner().define("FLAW", {0, 2}).vary("waste", {0}).reuse(false);
    CHECK(TunerBuilder(two).tolerance(1e-3).tune().trials().back().outcome == Outcome::measured);
    CHECK(TunerBuilder(two)
              .check_with([&](const Choice&) { return y.read_at(1) > 2; })
              .tune()
              .choice()["FLAW"] == 2);
    CHECK_THROWS_AS((void)TunerBuilder(two)
                        .check_with([](const Choice&) -> bool { throw std::domain_error("mine"); })
                        .tune(),
                    std::domain_error);
    CHECK(y.read_vec() == iota<float>(64));
}

TEST_CASE_FIXTURE(OnTuner, "a winner is remembered by its problem, and can be shipped") {
    const TunerBuilder usual = tuner().vary("waste", {1, 0});
    CHECK(!usual.remembered());
    const Tuned first = usual.tune();
    const Tuned again = usual.tune();
    CHECK(
        (again.from_cache() && again.choice() == first.choice() && again.trials().empty() && again.kernel()));
    CHECK(!TunerBuilder(usual).key("other").remembered());
    CHECK(!tuner().vary("waste", {1, 0, 2}).remembered());
    CHECK(!TunerBuilder(usual).program(Program::builder().src(wasteful).option("-DFLAW=0")).remembered());
    CHECK(!TunerBuilder(usual)
               .only_if([&](const Choice& c) { return c["waste"] != first.choice()["waste"]; })
               .remembered());

    const auto file = folder.path / "best";
    first.export_to(file);
    tuner().vary("waste", {3}).tune().export_to(file);
    const ScopedVariable elsewhere("OCLPP_CACHE", "0");
    CHECK(!usual.remembered());
    CHECK(TunerBuilder(usual).results(file).remembered() == first.choice());
    CHECK(tuner().vary("waste", {3}).results(file).tune().from_cache());
    const auto other = folder.write("notes", "These are not results.");
    CHECK_FAILS(TunerBuilder(usual).results(other).tune(), "notes", "a file of tuning results");
    CHECK_FAILS(first.export_to(other), "a file of tuning results");
    CHECK(read_whole(other) == "These are not results.");
}

TEST_CASE_FIXTURE(OnTuner, "version 1 of exported results opens whole") {
    const std::string stored = read_whole(variable("OCLPP_TEST_STORED") + "/version1.tuning");
    const auto file = folder.write("best", stored);
    tuner().vary("waste", {0}).key("new").tune().export_to(file);
    // The body starts with the number of results, at byte 32.
    CHECK(read_whole(file).substr(40).starts_with(stored.substr(40)));
    CHECK(read_whole(file).size() > stored.size());
}

TEST_CASE_FIXTURE(OnTuner, "the tuner keeps to its number of trials and to its time limit") {
    const TunerBuilder large = tuner()
                                   .vary("waste", {0})
                                   .vary("a", iota(100))
                                   .vary("b", iota(100))
                                   .vary("c", iota(1000))
                                   .reuse(false);
    const Tuned best = TunerBuilder(large).max_trials(30).tune();
    std::set<std::string> different;
    for (const TunerTrial& trial : best.trials()) {
        different.insert(printed(trial.choice));
    }
    CHECK(different.size() == 30);
    CHECK(printed(best.trials().front().choice) == "waste=0 a=0 b=0 c=0");
    CHECK(TunerBuilder(large).time_limit_seconds(0).tune().trials().size() == 1);
}

TEST_CASE_FIXTURE(OnTuner, "the tuner refuses what it can't do") {
    CHECK_FAILS(Tuner::builder().queue(queue).tune(), ".program(builder)", "tuner_test.cpp");
    CHECK_FAILS(tuner().vary("waste", Ints()).tune(), "'waste' has no values");
    CHECK_FAILS(tuner().vary("waste", {1}).define("waste", {2}).tune(), "two parameters named 'waste'");
    CHECK_FAILS(tuner().vary("waste", {1}).only_if([](const Choice&) { return false; }).tune(),
                "leaves no variant");
    CHECK_FAILS(tuner().vary("wast", {1, 2}).tune(), "none of 2 variants", "no parameter 'waste'");
    CHECK_FAILS(tuner().vary("waste", {1}).tolerance(-1).tune(), "from 0 up");
}

} // namespace oclpp::test
