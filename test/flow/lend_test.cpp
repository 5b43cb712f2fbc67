#include "support/support.hpp"

namespace {

struct Theirs {
    std::array<int, 2> pair;
};

} // namespace

template <>
struct oclpp::LendTraits<Theirs> {
    static constexpr auto lend_members = std::tuple{&Theirs::pair};
};

namespace oclpp::test {
namespace {

struct Body {
    Ints values;
    int step = 0;
    static constexpr auto lend_members = std::tuple{&Body::values, &Body::step};
};

struct Scene {
    Body body;
    Theirs theirs;
    Ints scratch;
    Ints doubled;
    int total = 0;
    static constexpr auto lend_members = std::tuple{&Scene::body, &Scene::theirs, input_only(&Scene::scratch),
                                                    output_only(&Scene::doubled), in_out(&Scene::total)};
};

struct Lending : OnQueue {
    Stream stream{queue};
    Program program = Program::builder()
                          .src(R"(
        kernel void advance(global int* v, ulong n, int step) { if (get_global_id(0) < n) v[get_global_id(0)] += step; }
        kernel void sum(global const int* v, ulong n, int step, global int* out) { for (ulong i = 0; i < n; ++i) *out += v[i] * step; }
        kernel void scene(global int* v, ulong n, int step, global int* pair, ulong two, global int* scratch, ulong m,
                          global int* doubled, ulong k, global int* total) {
            v[0] += step; pair[1] = two; *total += scratch[0]; scratch[0] = -1; doubled[0] = 2 * v[0]; })")
                          .build(context);

    [[nodiscard]] KernelCmd launch(std::string_view name, std::size_t count = 1) const {
        return Kernel::builder().program(program).name(name).queue(stream).build().cmd().for_each(count);
    }
    [[nodiscard]] auto advance() const {
        return [this](auto& lent) { launch("advance", 4).args(lent).enq(); };
    }
};

} // namespace

TEST_CASE_FIXTURE(Lending, "lend gives a read-only view and passes the result on") {
    const Body body{{1, 2, 3}, 10};
    const auto out = buffer({0});
    CHECK(lend(stream, body, [&](auto& lent) {
              launch("sum").args(lent, out).enq();
              return lent.template member<&Body::values>().len();
          }) == 3);
    CHECK(out.read_vec() == Ints{60});
    CHECK_FAILS_AS(ArgError, lend(stream, body, advance()), "argument 0 'v'", "read-only");
    lend(stream, 2, [&](auto& step) {
        lend(stream, Ints{5}, [&](auto& values) { launch("sum").args(values, step, out).enq(); });
    });
    CHECK(out.read_vec() == Ints{70});
}

TEST_CASE_FIXTURE(Lending, "lend_mut brings back ranges and in-out scalars, as marked, at any depth") {
    Scene scene{{{1, 2}, 10}, {{7, 7}}, {5}, {8, 8}, 100};
    lend_mut(stream, scene, [&](auto& lent) {
        launch("scene").args(lent).enq();
        launch("advance", 2).args(lent.template member<&Scene::body>()).enq();
    });
    CHECK(scene.body.values == Ints{21, 12});
    CHECK(scene.theirs.pair == std::array{7, 2});
    CHECK(scene.scratch == Ints{5});
    CHECK(scene.doubled == Ints{22, 0});
    CHECK(scene.total == 105);

    int total = 1;
    lend_mut(stream, in_out(total), [&](auto& lent) { kernel("add").cmd().args(lent, 4).for_each(1).enq(); });
    CHECK(total == 5);
    Ints plain{1, 2, 3};
    lend_mut(stream, std::span(plain).last(2), [](auto& lent) { lent.buffer().fill(0).enq(); });
    CHECK(plain == Ints{1, 0, 0});
    Body none{{}, 1};
    lend_mut(stream, none, advance());
    CHECK(none.values.empty());
}

TEST_CASE_FIXTURE(Lending, "the value stays as it was if the closure throws or a command fails") {
    Body body{{1, 2}, 10};
    const UserEvent never(context);
    const Event ran;
    const auto throwing = [&](auto& lent) {
        launch("advance", 2).args(lent).enew(ran).enq();
        launch("advance", 2).args(lent).ewait(never).enq();
        throw std::runtime_error("midway");
    };
    CHECK_THROWS_WITH(lend_mut(stream, body, throwing), "midway");
    // In checked mode the first launch may still have been held, and then it was skipped.
    CHECK((ran.is_complete() || context.checks() != Checks::none));
    CHECK_THROWS_WITH((void)lend_mut_async(stream, std::move(body), throwing), "midway");

    never.fail("no go");
    const auto failing = [&](auto& lent) {
        launch("advance", 2).args(lent).enq();
        launch("advance", 2).args(lent).ewait(never).enq();
    };
    // NOLINTNEXTLINE(bugprone-use-after-move): its state after the move is what is tested
    CHECK_FAILS(lend_mut(stream, body, failing), "no go");
    CHECK(body.values == Ints{1, 2});
    CHECK_FAILS(lend_mut_async(stream, Body(body), failing).get(), "no go");
}

TEST_CASE_FIXTURE(Lending,
                  "the asynchronous forms return while the device is held, and need the value no longer") {
    const auto out = buffer({0});
    const UserEvent gate(context);
    stream.wait(gate);
    auto body = std::make_unique<Body>(Body{{1, 2}, 10});
    Future<int> lent = lend_async(stream, *body, [&](auto& view) {
        launch("sum").args(view, out).enq();
        return 7;
    });
    Future<void> moved = move_to_device_async(stream, *body, [&](auto& view) {
        advance()(view);
        launch("sum").args(view, out).enq();
    });
    Future<Body> back = lend_mut_async(stream, Body(*body), advance());
    Future<std::pair<Body, char>> with_result = lend_mut_async(stream, Body(*body), [&](auto& view) {
        advance()(view);
        return 'x';
    });
    (void)lend_mut_async(stream, Body(*body), advance());
    body.reset();
    CHECK_FALSE(back.ready());
    gate.complete();
    CHECK(lent.get() == 7);
    moved.get();
    CHECK(back.get().values == Ints{11, 12});
    const auto [changed, result] = with_result.get();
    CHECK(changed.values == Ints{11, 12});
    CHECK(result == 'x');
    CHECK(out.read_vec() == Ints{260});
    CHECK(move_to_device(stream, Ints{4}, [](auto& view) { return view.buffer().read_vec(); }) == Ints{4});
}

} // namespace oclpp::test
