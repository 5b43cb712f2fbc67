// The host's cost of everyday patterns of commands, each beside the same work in the C API.
// Usage: patterns_bench [WORD...], to run only the patterns that have one of the words in their name.
#include "measure/measure.hpp"

#include <algorithm>
#include <iostream>
#include <thread>

using namespace oclpp;
using measure::must;

namespace {

constexpr const char* source = R"(
kernel void a(global float* y, global const float* x, float s, uint n) { if (get_global_id(0) < n) y[get_global_id(0)] += s * x[get_global_id(0)]; }
kernel void b(global float* y, global const float* x, float s, uint n) { if (get_global_id(0) < n) y[get_global_id(0)] -= s * x[get_global_id(0)]; }
)";

constexpr unsigned launches = 512;
constexpr unsigned trips = 64;
constexpr unsigned len = 4096;
constexpr std::size_t bytes = len * sizeof(float);

/// A queue with its own buffers and kernels.
class Lane {
public:
    explicit Lane(const Program& program)
        : queue(Queue::builder().context(program.context()).build()), x(ones()), y(ones()),
          a(kernel(program, "a")), b(kernel(program, "b")), raw_queue(queue.handle()), raw_x(x.handle()),
          raw_y(y.handle()), for_c_{kernel(program, "a"), kernel(program, "b")},
          raw_kernels_{for_c_[0].handle(), for_c_[1].handle()} {}

    [[nodiscard]] KernelCmd command(const Kernel& of, unsigned turn, unsigned n = 64) const {
        return of.cmd().args(y, x, static_cast<float>(turn), n).global_work_size(n).local_work_size(64);
    }

    /// The same in C, with kernel `a` for an even `which`, and on another queue if one is given.
    void launch_in_c(unsigned which, unsigned turn, unsigned n = 64, cl_command_queue on = nullptr,
                     cl_event after = nullptr) const {
        cl_kernel raw = raw_kernels_.at(which % 2);
        const auto scale = static_cast<float>(turn);
        const std::size_t global = n;
        const std::size_t local = 64;
        must(clSetKernelArg(raw, 0, sizeof(cl_mem), static_cast<const void*>(&raw_y)));
        must(clSetKernelArg(raw, 1, sizeof(cl_mem), static_cast<const void*>(&raw_x)));
        must(clSetKernelArg(raw, 2, sizeof scale, &scale));
        must(clSetKernelArg(raw, 3, sizeof n, &n));
        must(clEnqueueNDRangeKernel(on != nullptr ? on : raw_queue, raw, 1, nullptr, &global, &local,
                                    after != nullptr ? 1 : 0, after != nullptr ? &after : nullptr, nullptr));
    }

    void loop(const Kernel& of) const {
        for (unsigned turn = 0; turn < launches; ++turn) {
            command(of, turn).queue(queue).enq();
        }
        queue.finish();
    }
    void loop_in_c() const {
        for (unsigned turn = 0; turn < launches; ++turn) {
            launch_in_c(0, turn);
        }
        must(clFinish(raw_queue));
    }

    Queue queue;
    Buffer<float> x, y;
    Kernel a, b;
    cl_command_queue raw_queue;
    cl_mem raw_x, raw_y;

private:
    [[nodiscard]] Buffer<float> ones() const {
        return Buffer<float>::builder().queue(queue).len(len).fill_val(1.0F).build();
    }
    [[nodiscard]] Kernel kernel(const Program& program, std::string_view name) const {
        return Kernel::builder().program(program).name(name).queue(queue).build();
    }

    std::array<Kernel, 2> for_c_;
    std::array<cl_kernel, 2> raw_kernels_;
};

class Contest {
public:
    Contest(std::vector<std::string> words, bool has_targets)
        : words_(std::move(words)), has_targets_(has_targets) {}

    /// Each job does the thing `count` times. A `target` of 0 is none.
    void operator()(const std::string& name, double target, unsigned count, Callback<void()> ours,
                    Callback<void()> in_c) const {
        if (!words_.empty() && std::ranges::none_of(words_, [&](const std::string& word) {
                return name.find(word) != std::string::npos;
            })) {
            return;
        }
        const std::vector<double> times = measure::race({std::move(ours), std::move(in_c)}, 0.6);
        const measure::Figure figure{name, "us", times[0] * 1e6 / count, "the C API", times[1] * 1e6 / count};
        const char* const verdict = figure.ratio() <= target ? "met     " : "MISSED  ";
        std::cout << (has_targets_ && target != 0 ? verdict : "        ") << to_string(figure) << '\n'
                  << std::flush;
    }

private:
    std::vector<std::string> words_;
    bool has_targets_;
};

/// Gives a job that calls `body` with 0, 1, 2 and so on, and then `end`.
template <class Body>
Callback<void()> times(unsigned count, Body body, const Callback<void()>& end = [] {}) {
    return [=] {
        for (unsigned turn = 0; turn < count; ++turn) {
            body(turn);
        }
        end();
    };
}

void single_launches(const Contest& compare, const Lane& lane, const std::string& beside) {
    const auto finish = [&] { lane.queue.finish(); };
    const auto finish_in_c = [&] { must(clFinish(lane.raw_queue)); };
    compare("one kernel" + beside, 1.03, launches, [&] { lane.loop(lane.a); }, [&] { lane.loop_in_c(); });
    compare(
        "changing size" + beside, 1.03, launches,
        times(
            launches, [&](unsigned turn) { lane.command(lane.a, 1, 64 * (1 + (turn % 61))).enq(); }, finish),
        times(launches, [&](unsigned turn) { lane.launch_in_c(0, 1, 64 * (1 + (turn % 61))); }, finish_in_c));
    Chain chain(lane.queue);
    for (unsigned step = 0; step < 16; ++step) {
        chain.then(lane.command(step % 2 == 0 ? lane.a : lane.b, step));
    }
    compare("chain of 16" + beside, 1.02, launches,
            times(
                launches / 16, [&](unsigned) { chain.enq(); }, finish),
            times(launches, [&](unsigned turn) { lane.launch_in_c(turn, turn % 16); }, finish_in_c));
}

void round_trips(const Contest& compare, const Lane& lane) {
    const std::vector<float> in(len, 1.0F);
    std::vector<float> out(len); // NOLINT(misc-const-correctness): the chain reads into it
    const Chain trip =
        Chain(lane.queue).then(lane.x.write(in)).then(lane.command(lane.a, 1, len)).then(lane.y.read(out));
    const auto trip_in_c = [&](unsigned) {
        must(clEnqueueWriteBuffer(lane.raw_queue, lane.raw_x, CL_FALSE, 0, bytes, in.data(), 0, nullptr,
                                  nullptr));
        lane.launch_in_c(0, 1, len);
        must(clEnqueueReadBuffer(lane.raw_queue, lane.raw_y, CL_TRUE, 0, bytes, out.data(), 0, nullptr,
                                 nullptr));
    };
    compare("chain of write, kernel, read", 1.05, trips, times(trips, [&](unsigned) { trip.enq(); }),
            times(trips, trip_in_c));

    const auto read_by_event = [&](float* to) {
        lane.launch_in_c(0, 1, len);
        cl_event read = nullptr;
        must(clEnqueueReadBuffer(lane.raw_queue, lane.raw_y, CL_FALSE, 0, bytes, to, 0, nullptr, &read));
        must(clWaitForEvents(1, &read));
        must(clReleaseEvent(read));
    };
    compare("future of that chain", 0, trips, times(trips, [&](unsigned) { trip.enq_async().get(); }),
            times(trips, [&](unsigned) {
                must(clEnqueueWriteBuffer(lane.raw_queue, lane.raw_x, CL_FALSE, 0, bytes, in.data(), 0,
                                          nullptr, nullptr));
                read_by_event(out.data());
            }));
    compare("kernel, future of a read", 1.05, trips,
            times(trips,
                  [&](unsigned) {
                      lane.command(lane.a, 1, len).enq();
                      lane.y.read(out).enq_async().get();
                  }),
            times(trips, [&](unsigned) { read_by_event(out.data()); }));
    compare("kernel, future of a new vector", 0, trips,
            times(trips,
                  [&](unsigned) {
                      lane.command(lane.a, 1, len).enq();
                      (void)lane.y.read_vec_async().get();
                  }),
            times(trips, [&](unsigned) { read_by_event(std::vector<float>(len).data()); }));

    const auto finish_each = times(trips, [&](unsigned) {
        lane.launch_in_c(0, 1, len);
        must(clFinish(lane.raw_queue));
    });
    const auto launched = [&] { return lane.command(lane.a, 1, len).enq_async(); };
    compare("kernel, finish", 0, trips,
            times(trips,
                  [&](unsigned) {
                      lane.command(lane.a, 1, len).enq();
                      lane.queue.finish();
                  }),
            finish_each);
    compare("continuation", 2, trips, times(trips, [&](unsigned) { launched().then([] {}).get(); }),
            finish_each);
    const auto awaiting = [&]() -> Future<void> {
        // NOLINTBEGIN(misc-const-correctness): the check doesn't see into a coroutine
        for (unsigned turn = 0; turn < trips; ++turn) {
            Future<void> done = launched();
            co_await done;
        }
        // NOLINTEND(misc-const-correctness)
    };
    compare("coroutine", 0, trips, [&] { awaiting().get(); }, finish_each);
}

void changing_queues(const Contest& compare, const Lane& lane, const Lane& other, unsigned every) {
    const std::array queues{lane.queue, other.queue};
    const std::array raw{lane.raw_queue, other.raw_queue};
    const auto finish = [&] { std::ranges::for_each(queues, [](const Queue& queue) { queue.finish(); }); };
    const auto in_c = [&](unsigned turn) {
        cl_event marker = nullptr;
        if (turn % every == 0) {
            cl_command_queue before = raw.at(1 - (turn / every % 2));
            must(clEnqueueMarkerWithWaitList(before, 0, nullptr, &marker));
            must(clFlush(before));
        }
        lane.launch_in_c(0, turn, 64, raw.at(turn / every % 2), marker);
        if (marker != nullptr) {
            must(clReleaseEvent(marker));
        }
    };
    compare("queues change every " + std::to_string(every), every == 16 ? 1.2 : 0, launches,
            times(
                launches,
                [&](unsigned turn) { lane.command(lane.a, turn).queue(queues.at(turn / every % 2)).enq(); },
                finish),
            times(launches, in_c, [&] {
                std::ranges::for_each(raw, [](cl_command_queue queue) { must(clFinish(queue)); });
            }));
}

void threads(const Contest& compare, const std::vector<Lane>& lanes) {
    const auto together = [&](auto loop) {
        return [&lanes, loop] {
            std::vector<std::thread> all;
            all.reserve(lanes.size());
            for (const Lane& lane : lanes) {
                all.emplace_back([&] { loop(lane); });
            }
            std::ranges::for_each(all, &std::thread::join);
        };
    };
    const auto count = static_cast<unsigned>(launches * lanes.size());
    const auto in_c = together([](const Lane& lane) { lane.loop_in_c(); });
    compare("8 threads", 1.10, count, together([](const Lane& lane) { lane.loop(lane.a); }), in_c);
    compare("8 threads that share a Kernel", 0, count,
            together([&](const Lane& lane) { lane.loop(lanes[0].a); }), in_c);
}

} // namespace

int main(int argc, char** argv) try {
    const Context context = Context::builder().build();
    const Contest compare({argv + 1, argv + argc}, context.device().type() == DeviceType::gpu);
    const Program program = Program::builder().src(source).build(context);
    std::cout << context.device().name() << ", driver " << context.device().driver_version() << '\n';
    std::vector<Lane> lanes;
    lanes.reserve(8);
    single_launches(compare, lanes.emplace_back(program), "");
    round_trips(compare, lanes[0]);
    while (lanes.size() < 8) {
        lanes.emplace_back(program);
    }
    single_launches(compare, lanes[0], ", others idle");
    {
        std::atomic<bool> stop = false;
        std::thread busy([&] {
            while (!stop) {
                lanes[1].loop(lanes[1].a);
            }
        });
        single_launches(compare, lanes[0], ", another busy");
        stop = true;
        busy.join();
    }
    for (const unsigned every : {16U, 1U}) {
        changing_queues(compare, lanes[0], lanes[1], every);
    }
    threads(compare, lanes);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
