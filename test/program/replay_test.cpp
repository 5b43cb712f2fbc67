// A repeated launch checks and sets only what has changed. It must still see every change.
#include "support/support.hpp"

#include <random>

namespace oclpp::test {
namespace {

constexpr const char* marking = R"(
    kernel void k(global int* out, global const int* in, ushort amount) { out[get_global_id(0)] += *in + amount; })";

struct Marking : OnQueue {
    Kernel mark = kernel_of(marking);
    Buffer<int> one = buffer({1});
    Buffer<int> out = buffer(Ints(4096));
};

} // namespace

TEST_CASE_FIXTURE(Marking, "a launch whose work size keeps changing reaches just its items") {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    Ints expected(out.len());
    for (int form = 0; form < 4; ++form) {
        for (int round = 0; round < 40; ++round) {
            // A driver may compile for each local size, so that stays among a few.
            const std::size_t count =
                form == 0 ? std::array<std::size_t, 7>{0, 1, 3, 64, 1024, 1031, 3075}.at(random() % 7)
                          : 4 * (random() % 1000);
            KernelCmd launch = mark.cmd().args(out, one, round);
            if (form == 0) {
                launch.for_each(count);
            } else if (form == 1) {
                launch.groups(count / 4).local_work_size(4);
            } else {
                launch.global_work_size(count).local_work_size(4).global_work_offset(form == 2 ? 0 : 8);
            }
            launch.enq();
            for (int& value : std::span(expected).subspan(form == 3 ? 8 : 0, count)) {
                value += 1 + round;
            }
        }
    }
    CHECK(out.read_vec() == expected);
}

TEST_CASE_FIXTURE(Marking, "a repeated launch still refuses what a first one would") {
    const auto launch = [&](const Buffer<int>& to, int amount, Dims size) {
        mark.cmd().args(to, one, amount).global_work_size(size).local_work_size(4).enq();
    };
    const auto foreign = Buffer<int>::builder().context(Context::builder().build()).len(8).build();
    const auto mapped = buffer(Ints(8));
    const auto refuses = [&](const Buffer<int>& to, int amount, Dims size, std::string_view why) {
        launch(out, 1, 8);
        launch(out, 0, 8);
        CHECK_FAILS(launch(to, amount, size), why, "replay_test.cpp");
    };
    refuses(out, 0, 6, "not a multiple of the local size");
    refuses(out, 0, {8, 1}, "dimension");
    refuses(out, -1, 8, "amount");
    refuses(out, 65536, 8, "amount");
    refuses({}, 0, 8, "empty handle");
    refuses(foreign, 0, 8, "different contexts");
    launch(mapped, 0, 8);
    const auto map = mapped.map().unordered().queue(make_queue()).enq();
    CHECK_FAILS(launch(mapped, 0, 8), "mapped");
    launch(out, 65535, 8);
    CHECK(out.read_at(7) == (6 * 3) + 65536);
}

TEST_CASE_FIXTURE(
    Marking, "stored commands that take turns follow the kernel's bound arguments, sizes and raw handle") {
    const auto other = buffer(Ints(4096));
    const std::array commands{mark.cmd().args(out), mark.cmd().args(other)};
    const Chain chain = Chain().then(commands[0]).then(commands[1]);
    const std::array inputs{one, buffer({10})};
    Ints expected(out.len());
    for (std::size_t round = 0; round < 24; ++round) {
        const std::size_t count = 1 + (round / 6);
        const std::size_t input = round / 2 % 2;
        mark.set_arg("amount", static_cast<ushort>(round));
        if (round % 2 == 0) {
            mark.set_arg("in", inputs.at(input));
        }
        if (round % 6 == 0) {
            mark.set_default_global_work_size(count).set_default_local_work_size(1);
        }
        if (round >= 18) {
            const ushort spoiled = 999;
            clSetKernelArg(mark.handle(), 2, sizeof spoiled, &spoiled);
        }
        chain.enq();
        std::ranges::for_each(commands, [](const KernelCmd& command) { command.enq(); });
        for (int& value : std::span(expected).first(count)) {
            value += 2 * static_cast<int>(round + (input == 0 ? 1 : 10));
        }
    }
    CHECK(out.read_vec() == expected);
    CHECK(other.read_vec() == expected);
    mark.unset_arg("in");
    CHECK_FAILS_AS(ArgError, chain.enq(), "chain step 1", "missing");
}

TEST_CASE_FIXTURE(Marking, "default work sizes can be set after the kernel is built") {
    const KernelCmd launch = mark.cmd().args(out, one, 0);
    mark.set_default_for_each(3);
    launch.enq();
    mark.set_default_groups(2).set_default_local_work_size(2).set_default_global_work_offset(1);
    launch.enq();
    CHECK(out.read_vec(0, 6) == Ints{1, 2, 2, 1, 1, 0});
    mark.set_default_local_work_size({});
    CHECK_FAILS(launch.enq(), "needs the size of a group");
    mark.set_default_global_work_size({});
    CHECK_FAILS(launch.enq(), "no work size");
}

TEST_CASE_FIXTURE(Marking, "threads that share a kernel, a command or a chain each get their launches") {
    const KernelCmd shared = mark.cmd().args(out, one, 0).for_each(1);
    const Chain chain = Chain().then(shared).then(shared);
    std::atomic<int> right = 0;
    {
        std::vector<Thread> threads(4);
        std::ranges::generate(threads, [&] {
            return Thread([&] {
                const auto own = Buffer<int>::from_slice(make_queue(), {0});
                for (int round = 0; round < 200; ++round) {
                    mark.cmd().args(own, one, round).for_each(1).queue(own.default_queue()).enq();
                    shared.enq();
                    chain.enq();
                }
                right += own.read_at(0) == 200 * 201 / 2 ? 1 : 0;
            });
        });
    }
    CHECK(right == 4);
    CHECK(out.read_at(0) == 4 * 200 * 3);
}

TEST_CASE_FIXTURE(Marking, "a buffer that one thread unbinds outlives another's launch with it") {
    mark.set_arg("out", out);
    mark.set_arg("in", one);
    mark.set_arg("amount", 0);
    const KernelCmd launch = mark.cmd().for_each(1);
    const Chain chain = Chain().then(launch).then(launch).then(launch);
    std::atomic<bool> done = false;
    const Thread binder([&] {
        while (!done) {
            mark.set_arg("in", Buffer<int>::builder().context(context).copy_host_slice({1}).build());
        }
    });
    for (int round = 0; round < 500; ++round) {
        chain.enq();
        launch.enq();
    }
    done = true;
    CHECK(out.read_at(0) == 2000);
}

TEST_CASE_FIXTURE(Marking, "a foreign kernel's argument that a command has set is missing from the next") {
    const Kernel foreign =
        Kernel::adopt(clCreateKernel(mark.program().handle(), "k", nullptr)).set_default_queue(queue);
    foreign.cmd().args(out, one, ushort{0}).for_each(1).enq();
    queue.finish();
    CHECK_FAILS_AS(ArgError, foreign.cmd().for_each(1).enq(), "missing");
}

} // namespace oclpp::test
