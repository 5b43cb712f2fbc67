// The scheduler's core, with no driver and no threads.
#include "schedule/simulation.hpp"

#include <algorithm>
#include <random>

namespace oclpp::test {
namespace {

struct Core {
    static constexpr std::size_t size = 400;

    [[nodiscard]] static Use reading(const Ref<Tracker>& memory, std::size_t begin = 0,
                                     std::size_t end = size) {
        return {.tracker = memory.get(), .begin = begin, .end = end, .reads = true, .object_end = size};
    }
    [[nodiscard]] static Use writing(const Ref<Tracker>& memory, std::size_t begin = 0,
                                     std::size_t end = size) {
        return {.tracker = memory.get(), .begin = begin, .end = end, .writes = true, .object_end = size};
    }
    [[nodiscard]] bool is_direct(Simulation::Id id) const { return !run.commands[id].node; }
    [[nodiscard]] bool is_sent(Simulation::Id id) const { return run.commands[id].is_sent; }

    Ref<Tracker> x = make_ref<Tracker>();
    Ref<Tracker> y = make_ref<Tracker>();
    Ref<QueueCore> first = Simulation::make_queue();
    Ref<QueueCore> second = Simulation::make_queue();
    Simulation run;
};

bool conflict(const Simulation::Command& a, const Simulation::Command& b) {
    return std::ranges::any_of(a.uses, [&](const Use& one) {
        return std::ranges::any_of(b.uses, [&](const Use& other) {
            const bool meet = one.maps || other.maps || one.tracker->crosses_devices || overlap(one, other);
            return one.tracker == other.tracker && meet && (one.writes || other.writes);
        });
    });
}

class RandomProgram : public Core {
public:
    explicit RandomProgram(unsigned seed)
        : random_(seed), longest_(seed % 2 == 0 ? 8 : size), gate_odds_(seed % 3 == 0 ? 1000 : 25) {
        y->crosses_devices = seed % 5 == 0;
    }

    void step() {
        const std::size_t choice = below(20);
        if (choice == 0 && !gates_.empty()) {
            run.open(gates_[below(gates_.size())], below(4) == 0);
        } else if (choice == 1 && !run.commands.empty()) {
            run.complete(below(run.commands.size()));
        } else if (choice < 8 && !run.commands.empty()) {
            run.repeat(run.commands.size() - 1 - below(std::min<std::size_t>(run.commands.size(), 3)));
        } else {
            current_ = below(4) == 0 ? below(queues_.size()) : current_;
            std::vector<Use> uses(1 + below(2));
            std::ranges::generate(uses, [this] { return any_use(); });
            run.enqueue(queues_.at(current_), uses,
                        below(gate_odds_) == 0 ? gates_.emplace_back(run.make_gate()) : Ref<Node>());
        }
    }

    /// The number of conflicting pairs that the driver might run in the wrong order.
    std::size_t wrong_pairs() {
        std::ranges::for_each(gates_, [this](const Ref<Node>& gate) { run.open(gate); });
        std::size_t wrong = 0;
        for (Simulation::Id later = 0; later < run.commands.size(); ++later) {
            for (Simulation::Id earlier = 0; earlier < later; ++earlier) {
                wrong += !run.follows(later, earlier) && conflict(run.commands[earlier], run.commands[later])
                             ? 1
                             : 0;
            }
        }
        return wrong;
    }

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    Use any_use() {
        const std::size_t length = 1 + below(below(12) == 0 ? size : longest_);
        const std::size_t begin = below(size - length + 1);
        Use use = (below(2) == 0 ? reading : writing)(below(2) == 0 ? x : y, begin, begin + length);
        use.reads = use.reads || below(2) == 0;
        use.maps = below(60) == 0;
        return use;
    }

    std::mt19937 random_;
    std::size_t longest_;
    std::size_t gate_odds_;
    std::array<Ref<QueueCore>, 4> queues_{first, second, Simulation::make_queue(),
                                          Simulation::make_queue(false)};
    std::size_t current_ = 0;
    std::vector<Ref<Node>> gates_;
};

} // namespace

TEST_CASE_FIXTURE(Core,
                  "commands whose conflicts lie in their own queue are direct, whatever other queues do") {
    const auto write = run.enqueue(first, {writing(x, 0, 10), reading(y)});
    CHECK(is_direct(run.enqueue(second, {writing(x, 10, 20), reading(y)})));
    CHECK(is_direct(run.enqueue(first, {reading(x, 0, 10)})));
    run.repeat(write);
    CHECK(run.replays == 1);
    CHECK(run.markers == 0);
}

TEST_CASE_FIXTURE(Core, "a change of queue takes one marker, and ends the repeats in front of it") {
    const auto write = run.enqueue(first, {writing(x)});
    const auto again = run.repeat(write);
    const auto read = run.enqueue(second, {reading(x)});
    CHECK(run.follows(read, again));
    CHECK(is_direct(run.enqueue(second, {reading(x)})));
    CHECK(run.markers == 1);
    CHECK(run.follows(run.repeat(write), read));
    CHECK(run.replays == 1);
}

TEST_CASE_FIXTURE(Core, "a change of queue takes an event that the queue already has") {
    const auto write = run.enqueue(first, {writing(x)});
    run.enqueue(first, {}, {}, Plan::Fence::marker);
    const auto unrelated = run.enqueue(first, {writing(y)});
    const auto read = run.enqueue(second, {reading(x)});
    CHECK(run.follows(read, write));
    CHECK_FALSE(run.follows(read, unrelated));
    CHECK(run.markers == 0);
}

TEST_CASE_FIXTURE(Core, "a marker goes in front of its queue's held commands") {
    const auto write = run.enqueue(first, {writing(x)});
    const auto held = run.enqueue(first, {writing(y)}, run.make_gate());
    const auto read = run.enqueue(second, {reading(x)});
    CHECK((is_sent(read) && run.follows(read, write) && !is_sent(held)));
}

TEST_CASE_FIXTURE(Core, "after a late marker memory gets exact events, until it stays on one queue") {
    for (const bool has_learned : {false, true, true}) {
        run.enqueue(first, {writing(x)});
        const auto unrelated = run.enqueue(first, {writing(y)});
        CHECK(run.follows(run.enqueue(second, {reading(x)}), unrelated) != has_learned);
    }
    for (int turn = 0; turn < 8; ++turn) {
        run.enqueue(second, {writing(x)});
    }
    CHECK(is_direct(run.enqueue(second, {writing(x)})));
}

TEST_CASE_FIXTURE(Core, "a failure skips those who read what was to be written, and no others") {
    const Ref<Node> gate = run.make_gate();
    run.enqueue(first, {writing(x, 0, 10)}, gate);
    const auto reader = run.enqueue(second, {reading(x), writing(y)});
    const auto indirect = run.enqueue(first, {reading(y)});
    const auto elsewhere = run.enqueue(first, {reading(x, 10, 20)});
    const auto writer = run.enqueue(second, {writing(x)});
    run.open(gate, true);
    CHECK((run.has_failed(reader) && run.has_failed(indirect)));
    CHECK_FALSE((run.has_failed(elsewhere) || run.has_failed(writer)));
    CHECK_FALSE(run.has_failed(run.enqueue(second, {reading(x)})));
}

TEST_CASE("readers of many held rows have few dependencies, and still fail by their own rows alone") {
    for (const bool in_order : {true, false}) {
        CAPTURE(in_order);
        Core core;
        Simulation& run = core.run;
        const Ref<QueueCore> queue = Simulation::make_queue(in_order);
        const Ref<Node> gate = run.make_gate();
        const Ref<Node> doomed = run.make_gate();
        for (std::size_t row = 0; row < Core::size; ++row) {
            run.enqueue(queue, {Core::writing(core.x, row, row + 1)}, row == 100 ? doomed : gate);
        }
        std::vector<Simulation::Id> windows;
        for (std::size_t row = 0; row < 200; ++row) {
            run.most_dependencies = 0;
            windows.push_back(
                run.enqueue(row % 2 == 0 ? queue : core.second, {Core::reading(core.x, row, row + 200)}));
            CHECK((row < 2 || run.most_dependencies < 80));
        }
        run.enqueue(queue, {Core::writing(core.x, 100, 101)});
        const auto after_rewriting = run.enqueue(queue, {Core::reading(core.x)});
        run.open(doomed, true);
        CHECK_FALSE(run.has_failed(after_rewriting));
        for (std::size_t row = 0; row < windows.size(); ++row) {
            CHECK(run.has_failed(windows[row]) == (row <= 100));
        }
    }
}

TEST_CASE_FIXTURE(Core, "finish takes the first failure, and sends those with other causes to the handler") {
    const std::array gates{run.make_gate(), run.make_gate()};
    const std::array ids{run.enqueue(first, {}, gates[0]), run.enqueue(first, {}, gates[0]),
                         run.enqueue(first, {}, gates[1])};
    std::ranges::for_each(gates, [&](const Ref<Node>& gate) { run.open(gate, true); });
    Consequences then;
    const Locked lock(graph_mutex);
    CHECK((take_failure(*first, then) == run.commands[ids[0]].node));
    CHECK((then.unreported.pop().subject.get() == run.commands[ids[2]].node.get()));
    CHECK(then.unreported.empty());
}

TEST_CASE("in random programs, every command follows all that it conflicts with") {
    std::size_t replays = 0;
    for (unsigned seed = 1; seed <= 150; ++seed) {
        CAPTURE(seed);
        RandomProgram program(seed);
        for (int step = 0; step < 400; ++step) {
            program.step();
        }
        REQUIRE(program.wrong_pairs() == 0);
        replays += program.run.replays;
    }
    CHECK(replays > 100);
}

} // namespace oclpp::test
