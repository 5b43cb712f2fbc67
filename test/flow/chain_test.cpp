#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "a chain runs many times, with fresh host data and bound arguments") {
    const auto data = Buffer<int>::builder().context(context).len(3).build();
    const Kernel add = kernel("add").set_default_queue({});
    Ints in(3);
    Ints out(3);
    Chain chain(queue);
    chain.then(data.write(in)).then(add.cmd().args(data).for_each(3)).then(data.read(out));
    for (int round = 0; round < 3; ++round) {
        in = iota(3, round);
        add.set_arg("amount", 10 * round);
        if (round == 1) {
            Chain(chain).enq_async().get();
        } else {
            chain.enq();
        }
        CHECK(out == iota(3, 11 * round));
    }
    CHECK(Chain().then(chain).then(chain).len() == 6);
    CHECK(Chain().enq_async().ready());
}

TEST_CASE_FIXTURE(OnQueue, "a chain's steps see what earlier steps did to host memory") {
    const auto from = buffer(iota(100000));
    const auto to = buffer(Ints(100000));
    Ints between(100000);
    const auto state = buffer<uint>({1});
    Chain()
        .then(kernel("spin").cmd().args(state, 3000000).for_each(1))
        .then(from.read(between))
        .then(to.write(between))
        .enq();
    CHECK(to.read_vec() == iota(100000));
}

TEST_CASE_FIXTURE(OnQueue, "a chain is checked whole before anything is sent") {
    const auto data = buffer({1, 1});
    const auto starting = [&] { return Chain().then(data.fill(2)); };
    CHECK_FAILS(starting().then(data.fill(3).len(5)).enq(), "chain step 2: fill of 5 elements",
                "chain_test.cpp");
    CHECK_FAILS_AS(
        ArgError, starting().then(queue.marker()).then(kernel("add").cmd().args(data, 1.0).for_each(2)).enq(),
        "chain step 3: kernel 'add'");
    CHECK_FAILS(starting().then(data.fill(3).ewait(Event())).enq_async(), "chain step 2", "still empty");
    const Stream foreign(Context::builder().build());
    CHECK_FAILS(starting().then(foreign.marker()).enq(), "chain step 2", "different contexts");
    const auto other = buffer({0});
    const auto map = other.map().enq();
    CHECK_FAILS(starting().then(other.fill(1)).enq(), "chain step 2", "mapped");
    CHECK(data.read_vec() == Ints{1, 1});
    map[0] = 9;
    starting().then(map.unmap()).then(other.copy(data)).enq();
    CHECK(data.read_vec() == Ints{9, 2});
}

TEST_CASE_FIXTURE(OnQueue, "steps keep their order across queues, and may wait for earlier steps' events") {
    const Queue other = make_queue();
    const auto first = buffer({0});
    const auto second = buffer({0});
    const UserEvent gate(context);
    const Event filled;
    const Event last;
    Chain(queue)
        .then(first.fill(1).ewait(gate).enew(filled))
        .then(second.fill(2).queue(other).enew(last))
        .then(other.marker().ewait(filled))
        .enq();
    CHECK_FALSE(last.wait_for(10ms));
    gate.complete();
    last.wait();
    CHECK(filled.is_complete());
    CHECK(second.read_vec() == Ints{2});
}

TEST_CASE_FIXTURE(OnQueue, "a failing step is named, and skips the rest") {
    const auto data = buffer({1});
    const auto untouched = buffer({1});
    const UserEvent gate(context);
    Ints out{0};
    const Chain chain = Chain().then(data.read(out)).then(data.fill(2).ewait(gate)).then(untouched.fill(2));
    auto run = chain.enq_async();
    gate.fail("closed");
    CHECK_FAILS(run.get(), "chain step 2: fill was skipped", "closed");
    CHECK(out == Ints{1});
    CHECK_FAILS(chain.enq(), "chain step 2: fill was skipped");
    CHECK(untouched.read_vec() == Ints{1});
    CHECK_NOTHROW(queue.finish());
}

TEST_CASE_FIXTURE(OnQueue, "a chain that owns its data doesn't wait, and may be dropped") {
    const auto data = buffer({0, 0});
    const UserEvent gate(context);
    Chain().then(data.write(Ints{4, 5}).ewait(gate)).enq();
    gate.complete();
    CHECK(data.read_vec() == Ints{4, 5});
}

TEST_CASE_FIXTURE(OnQueue, "a chain waits for events and fills them, also as a part of another") {
    const auto data = buffer({0});
    const KernelCmd add = kernel("add").cmd().args(data, 1).for_each(1);
    const UserEvent gate(context);
    const Event done;
    Chain chain = Chain().then(add).ewait(gate).enew(done);
    chain.then(add).enq();
    CHECK_FALSE(done.wait_for(10ms));
    gate.complete();
    done.wait();
    CHECK(data.read_at(0, make_queue()) == 2);

    const EventList all;
    const Chain counted = Chain().then(add).then(add).enew(all);
    for (int round = 0; round < 5; ++round) {
        counted.enq();
    }
    CHECK(all.len() == 5);

    const UserEvent doomed(context);
    Chain().then(add).then(Chain(chain).ewait(doomed)).then(add).enq();
    doomed.fail("no input");
    CHECK_FAILS(done.wait(), "chain step 3", "no input");
    CHECK(data.read_at(0) == 13);

    Chain(queue).ewait(gate).enew(done).enq();
    CHECK_NOTHROW(done.wait());
    CHECK_FAILS(Chain().enew(done).enq(), "needs a queue");
}

TEST_CASE_FIXTURE(OnQueue,
                  "a chain that has run many times still sees its containers, maps and other queues") {
    const Queue other = make_queue();
    const auto data = buffer(Ints(100));
    const auto first = buffer({0});
    Ints in;
    Ints out;
    const Kernel add = kernel("add");
    const Chain chain = Chain()
                            .then(add.cmd().args(first, 1).for_each(1))
                            .then(data.write(in))
                            .then(add.cmd().args(data, 1).for_each(100))
                            .then(data.read(out));
    for (int round = 1; round <= 12; ++round) {
        in = iota(8 * static_cast<std::size_t>(round), round);
        out = Ints(in.size());
        if (round % 4 == 0) {
            data.fill(-1).queue(other).enq();
        }
        round % 3 == 0 ? chain.enq_async().get() : chain.enq();
        CHECK(out == iota(in.size(), round + 1));
    }
    out.resize(101);
    CHECK_FAILS(chain.enq(), "chain step 4", "passes the end");
    in.resize(101);
    CHECK_FAILS(chain.enq(), "chain step 2", "passes the end");
    in.resize(1);
    out.resize(1);
    const auto map = data.map().read().offset(99).enq();
    CHECK_FAILS(chain.enq(), "chain step 3", "mapped");
    CHECK(first.read_at(0) == 12);
}

} // namespace oclpp::test
