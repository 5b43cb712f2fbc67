#include "support/support.hpp"

#include <random>

namespace oclpp::test {
namespace {

/// Random commands over several queues and sub-buffers, beside a model that does them at once on the host.
class RandomWork : OnQueue {
public:
    explicit RandomWork(unsigned seed) : random_(seed) {
        for (std::size_t root = 0; root < model_.size(); ++root) {
            model_[root] = iota<uint>(blocks * alignment_, static_cast<uint>(root) << 16U);
            roots_[root] = Buffer<uint>::builder().context(context).copy_host_slice(model_[root]).build();
        }
        queues_.push_back(std::exchange(queue, {}));
    }

    void step() {
        const Range to = any_range(1 + below(blocks / 2));
        const Range from = any_range(to.model.size() / alignment_);
        const bool apart = to.model.data() + to.model.size() <= from.model.data() ||
                           from.model.data() + from.model.size() <= to.model.data();
        const auto value = static_cast<uint>(random_());
        switch (below(13)) {
        case 0:
            send(to.buffer.fill(value));
            std::ranges::fill(to.model, value);
            break;
        case 1:
            send(to.buffer.write(iota(to.model.size(), value)).block(false));
            std::iota(to.model.begin(), to.model.end(), value);
            break;
        case 2:
            if (apart) {
                send(from.buffer.copy(to.buffer));
                std::ranges::copy(from.model, to.model.begin());
            }
            break;
        case 3:
        case 4:
            if (apart) {
                Stored blend{Chain(any_queue()), [=] {
                                 std::ranges::transform(
                                     to.model, from.model, to.model.begin(),
                                     [&](uint a, uint b) { return (a * 31U) + b + value; });
                             }};
                const KernelCmd launch =
                    blend_.cmd().args(to.buffer, from.buffer, value).for_each(to.model.size());
                send(launch);
                blend.on_host();
                blend.chain.then(launch).then(launch);
                stored_.at(below(stored_.size())) = std::move(blend);
            }
            break;
        case 5:
        case 6:
            reads_.emplace_back(from.buffer.read_vec_async(any_queue()),
                                std::vector(from.model.begin(), from.model.end()));
            break;
        case 7:
        case 8:
        case 9:
            if (const Stored& old = stored_.at(below(stored_.size())); old.on_host) {
                old.chain.enq();
                old.on_host();
                old.on_host();
            }
            break;
        case 10: wait_for(from); break;
        default: change_gates_or_queues();
        }
    }

    void verify() {
        while (!gates_.empty()) {
            open_a_gate();
        }
        for (auto& [read, expected] : reads_) {
            REQUIRE(read.get() == expected);
        }
        for (std::size_t root = 0; root < model_.size(); ++root) {
            REQUIRE(roots_[root].read_vec(any_queue()) == model_[root]);
        }
    }

private:
    static constexpr std::size_t blocks = 8;

    struct Range {
        Buffer<uint> buffer;
        std::span<uint> model;
    };

    /// Two launches to run again and again, and one of them on the model.
    struct Stored {
        Chain chain;
        Callback<void()> on_host;
    };

    void wait_for(const Range& range) {
        if (!gates_.empty()) {
            return;
        }
        switch (below(4)) {
        case 0: any_queue().finish(); break;
        case 1: {
            // Oclgrind takes the element before a mapped sub-buffer for a part of the map.
            const Range mapped =
                context.platform().backend() == Backend::oclgrind ? any_range(blocks) : range;
            mapped.buffer.map().queue(any_queue()).enq()[0] = mapped.model[0] = 5;
            break;
        }
        case 2: range.buffer.write(std::span(range.model)).queue(any_queue()).enq(); break;
        default: REQUIRE(std::ranges::equal(range.buffer.read_vec(any_queue()), range.model));
        }
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }
    const Queue& any_queue() { return queues_[below(queues_.size())]; }

    Range any_range(std::size_t length) {
        const std::size_t root = below(roots_.size());
        const std::size_t offset = below(blocks - length + 1) * alignment_;
        return {roots_[root].create_sub_buffer({}, offset, length * alignment_),
                std::span(model_[root]).subspan(offset, length * alignment_)};
    }

    template <class Cmd>
    void send(Cmd command) {
        if (below(12) == 0) {
            command.ewait(gates_.emplace_back(context));
        }
        command.queue(any_queue()).enq();
    }

    void open_a_gate() {
        std::swap(gates_[below(gates_.size())], gates_.back());
        gates_.back().complete();
        gates_.pop_back();
    }

    void change_gates_or_queues() {
        if (!gates_.empty() && below(3) != 0) {
            open_a_gate();
        } else if (queues_.size() > 1 && below(2) == 0) {
            queues_.erase(queues_.begin() + static_cast<std::ptrdiff_t>(below(queues_.size())));
        } else {
            const bool out_of_order = below(3) == 0 && context.device().supports_out_of_order();
            queues_.push_back(Queue::builder().context(context).out_of_order(out_of_order).build());
        }
    }

    std::mt19937 random_;
    std::size_t alignment_ = alignment();
    Kernel blend_ = kernel("blend").set_default_queue({});
    std::array<std::vector<uint>, 2> model_;
    std::array<Buffer<uint>, 2> roots_;
    std::vector<Queue> queues_;
    std::array<Stored, 3> stored_;
    std::vector<UserEvent> gates_;
    std::vector<std::pair<Future<std::vector<uint>>, std::vector<uint>>> reads_;
};

void run_random_programs(unsigned programs, int steps) {
    for (unsigned seed = 1; seed <= programs; ++seed) {
        CAPTURE(seed);
        RandomWork work(seed);
        for (int i = 0; i < steps; ++i) {
            work.step();
        }
        work.verify();
    }
}

struct TwoQueues : OnQueue {
    Queue other = make_queue();
    UserEvent gate{context};
};

} // namespace

TEST_CASE("random commands over queues and sub-buffers match a host model") {
    run_random_programs(30, 250);
}

TEST_CASE_FIXTURE(OnQueue, "so do two thousand longer programs") {
    if (!skips_long_test()) {
        run_random_programs(2000, 1000);
    }
}

TEST_CASE_FIXTURE(TwoQueues, "read after write, write after read and write after write hold across queues") {
    const auto data = buffer({1});
    data.fill(2).ewait(gate).enq();
    auto read = data.read_vec_async(other);
    data.fill(3).queue(make_queue()).enq();
    data.fill(4).queue(make_queue()).enq();
    CHECK_FALSE(read.wait_for(10ms));
    gate.complete();
    CHECK(read.get() == Ints{2});
    CHECK(data.read_vec() == Ints{4});
}

TEST_CASE_FIXTURE(OnQueue, "work that has no event is waited for by another queue") {
    const auto state = buffer<uint>({1});
    const auto reference = buffer<uint>({1});
    const Kernel spin = kernel("spin");
    spin.cmd().args(reference, 5000000).for_each(1).enq();
    const std::vector<uint> expected = reference.read_vec();
    spin.cmd().args(state, 5000000).for_each(1).enq();
    CHECK(state.read_vec(make_queue()) == expected);
}

TEST_CASE_FIXTURE(TwoQueues, "reads don't wait for reads, by const, by flag or by ArgSet") {
    const auto x = buffer(Floats{1});
    const auto y = buffer(Floats{1});
    const auto flagged =
        Buffer<int>::builder().queue(queue).flags(MemFlags::read_only).copy_host_slice({1}).build();
    kernel("saxpy").cmd().args(y, x, 1.0F).for_each(1).ewait(gate).enq();
    kernel("saxpy").cmd().args(ArgSet().bind(y).bind(x, Access::read_write), 1.0F).for_each(1).enq();
    kernel_of("kernel void k(global int* a) {}").cmd().args(flagged).for_each(1).enq();
    CHECK(x.read_vec(other) == Floats{1});
    CHECK(flagged.read_vec(other) == Ints{1});
    auto written = y.read_vec_async(other);
    CHECK_FALSE(written.wait_for(10ms));
    gate.complete();
    CHECK(written.get() == Floats{3});
}

TEST_CASE_FIXTURE(TwoQueues,
                  "disjoint sub-buffers don't wait for each other, and their root waits for both") {
    const std::size_t half = alignment();
    const auto root = buffer(Ints(2 * half));
    root.create_sub_buffer({}, 0, half).fill(1).ewait(gate).enq();
    root.create_sub_buffer({}, half, half).fill(2).queue(other).enq_async().get();
    auto whole = root.read_vec_async(other);
    CHECK_FALSE(whole.wait_for(10ms));
    gate.complete();
    const Ints values = whole.get();
    CHECK(values.front() == 1);
    CHECK(values.back() == 2);
}

TEST_CASE_FIXTURE(TwoQueues, "views and second wrappers share their tracking") {
    const auto data = buffer({0});
    data.as<uchar4>().fill({1, 1, 1, 1}).ewait(gate).enq();
    auto read = Buffer<int>::retain(data.handle()).read_vec_async(other);
    CHECK_FALSE(read.wait_for(10ms));
    gate.complete();
    CHECK(read.get() == Ints{0x01010101});
}

TEST_CASE_FIXTURE(TwoQueues, "an unordered command neither waits nor is waited for") {
    const auto data = buffer({1});
    const auto second = buffer({1});
    data.fill(2).ewait(gate).enq();
    second.fill(2).unordered().enq();
    Ints out{0};
    data.read(out).unordered().queue(other).enq();
    CHECK(out == Ints{1});
    CHECK(second.read_vec(other) == Ints{1});
    gate.complete();
}

TEST_CASE_FIXTURE(OnQueue, "threads with queues of their own take turns on one buffer") {
    const auto data = buffer(Ints(64));
    const Kernel add = kernel("add");
    {
        std::vector<Thread> threads;
        threads.reserve(4);
        for (int t = 0; t < 4; ++t) {
            threads.emplace_back([&] {
                const Queue own = make_queue();
                for (int i = 0; i < 200; ++i) {
                    add.cmd().args(data, 1).for_each(64).queue(own).enq();
                }
            });
        }
    }
    CHECK(data.read_vec() == Ints(64, 800));
}

TEST_CASE_FIXTURE(OnQueue, "wrappers that last for one command each are still ordered") {
    const Queue other = make_queue();
    const auto busy =
        Buffer<int>::with_capacity(queue, context.platform().backend() == Backend::oclgrind ? 1 : 1 << 24);
    for (int round = 1; round < 4; ++round) {
        int zero = 0;
        cl_mem raw = clCreateBuffer(context.handle(), CL_MEM_COPY_HOST_PTR, sizeof zero, &zero, nullptr);
        busy.fill(round).enq();
        Buffer<int>::retain(raw).fill(round).queue(queue).enq();
        CHECK(Buffer<int>::adopt(raw).read_vec(other) == Ints{round});
    }
    const auto own = Buffer<int>::adopt(clCreateBuffer(context.handle(), 0, sizeof(int), nullptr, nullptr));
    CHECK(own.mem_info<MemInfo::reference_count>() == 1);
}

} // namespace oclpp::test
