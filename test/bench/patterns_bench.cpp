// The host's cost of everyday patterns of commands, each beside the same work in the C API.
// Usage: patterns_bench [WORD...], to run only the patterns that have one of the words in their name.
#include "measure/measure.hpp"
#include "report.hpp"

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
class Workload {
public:
    explicit Workload(const Program& program)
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
        if (!bench::is_selected(name, words_)) {
            return;
        }
        const std::vector<double> times = measure::race({std::move(ours), std::move(in_c)}, 0.6);
        const measure::Figure figure{name, "us", times[0] * 1e6 / count, "the C API", times[1] * 1e6 / count};
        bench::print_against_limit(figure, has_targets_ ? target : 0);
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

void single_launches(const Contest& compare, const Workload& load, const std::string& beside) {
    const auto finish = [&] { load.queue.finish(); };
    const auto finish_in_c = [&] { must(clFinish(load.raw_queue)); };
    compare("one kernel" + beside, 1.03, launches, [&] { load.loop(load.a); }, [&] { load.loop_in_c(); });
    compare(
        "changing size" + beside, 1.03, launches,
        times(
            launches, [&](unsigned turn) { load.command(load.a, 1, 64 * (1 + (turn % 61))).enq(); }, finish),
        times(launches, [&](unsigned turn) { load.launch_in_c(0, 1, 64 * (1 + (turn % 61))); }, finish_in_c));
    Chain chain(load.queue);
    for (unsigned step = 0; step < 16; ++step) {
        chain.then(load.command(step % 2 == 0 ? load.a : load.b, step));
    }
    compare("chain of 16" + beside, 1.02, launches,
            times(
                launches / 16, [&](unsigned) { chain.enq(); }, finish),
            times(launches, [&](unsigned turn) { load.launch_in_c(turn, turn % 16); }, finish_in_c));
}

void round_trips(const Contest& compare, const Workload& load) {
    const std::vector<float> in(len, 1.0F);
    std::vector<float> out(len); // NOLINT(misc-const-correctness): the chain reads into it
    const Chain trip =
        Chain(load.queue).then(load.x.write(in)).then(load.command(load.a, 1, len)).then(load.y.read(out));
    const auto trip_in_c = [&](unsigned) {
        must(clEnqueueWriteBuffer(load.raw_queue, load.raw_x, CL_FALSE, 0, bytes, in.data(), 0, nullptr,
                                  nullptr));
        load.launch_in_c(0, 1, len);
        must(clEnqueueReadBuffer(load.raw_queue, load.raw_y, CL_TRUE, 0, bytes, out.data(), 0, nullptr,
                                 nullptr));
    };
    compare("chain of write, kernel, read", 1.05, trips, times(trips, [&](unsigned) { trip.enq(); }),
            times(trips, trip_in_c));

    const auto read_by_event = [&](float* to) {
        load.launch_in_c(0, 1, len);
        cl_event read = nullptr;
        must(clEnqueueReadBuffer(load.raw_queue, load.raw_y, CL_FALSE, 0, bytes, to, 0, nullptr, &read));
        must(clWaitForEvents(1, &read));
        must(clReleaseEvent(read));
    };
    compare("future of that chain", 0, trips, times(trips, [&](unsigned) { trip.enq_async().get(); }),
            times(trips, [&](unsigned) {
                must(clEnqueueWriteBuffer(load.raw_queue, load.raw_x, CL_FALSE, 0, bytes, in.data(), 0,
                                          nullptr, nullptr));
                read_by_event(out.data());
            }));
    compare("kernel, future of a read", 1.05, trips,
            times(trips,
                  [&](unsigned) {
                      load.command(load.a, 1, len).enq();
                      load.y.read(out).enq_async().get();
                  }),
            times(trips, [&](unsigned) { read_by_event(out.data()); }));
    compare("kernel, future of a new vector", 0, trips,
            times(trips,
                  [&](unsigned) {
                      load.command(load.a, 1, len).enq();
                      (void)load.y.read_vec_async().get();
                  }),
            times(trips, [&](unsigned) { read_by_event(std::vector<float>(len).data()); }));

    const auto finish_each = times(trips, [&](unsigned) {
        load.launch_in_c(0, 1, len);
        must(clFinish(load.raw_queue));
    });
    const auto launched = [&] { return load.command(load.a, 1, len).enq_async(); };
    compare("kernel, finish", 0, trips,
            times(trips,
                  [&](unsigned) {
                      load.command(load.a, 1, len).enq();
                      load.queue.finish();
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

void changing_queues(const Contest& compare, const Workload& load, const Workload& other, unsigned every) {
    const std::array queues{load.queue, other.queue};
    const std::array raw{load.raw_queue, other.raw_queue};
    const auto finish = [&] { std::ranges::for_each(queues, [](const Queue& queue) { queue.finish(); }); };
    const auto in_c = [&](unsigned turn) {
        cl_event marker = nullptr;
        if (turn % every == 0) {
            cl_command_queue before = raw.at(1 - (turn / every % 2));
            must(clEnqueueMarkerWithWaitList(before, 0, nullptr, &marker));
            must(clFlush(before));
        }
        load.launch_in_c(0, turn, 64, raw.at(turn / every % 2), marker);
        if (marker != nullptr) {
            must(clReleaseEvent(marker));
        }
    };
    compare("queues change every " + std::to_string(every), every == 16 ? 1.2 : 0, launches,
            times(
                launches,
                [&](unsigned turn) { load.command(load.a, turn).queue(queues.at(turn / every % 2)).enq(); },
                finish),
            times(launches, in_c, [&] {
                std::ranges::for_each(raw, [](cl_command_queue queue) { must(clFinish(queue)); });
            }));
}

void threads(const Contest& compare, const std::vector<Workload>& loads) {
    const auto together = [&](auto loop) {
        return [&loads, loop] {
            std::vector<std::thread> all;
            all.reserve(loads.size());
            for (const Workload& load : loads) {
                all.emplace_back([&] { loop(load); });
            }
            std::ranges::for_each(all, &std::thread::join);
        };
    };
    const auto count = static_cast<unsigned>(launches * loads.size());
    const auto in_c = together([](const Workload& load) { load.loop_in_c(); });
    compare("8 threads", 1.10, count, together([](const Workload& load) { load.loop(load.a); }), in_c);
    compare("8 threads that share a Kernel", 0, count,
            together([&](const Workload& load) { load.loop(loads[0].a); }), in_c);
}

} // namespace

int main(int argc, char** argv) try {
    const Context context = Context::builder().build();
    const Contest compare({argv + 1, argv + argc}, context.device().type() == DeviceType::gpu);
    const Program program = Program::builder().src(source).build(context);
    std::cout << context.device().name() << ", driver " << context.device().driver_version() << '\n';
    std::vector<Workload> loads;
    loads.reserve(8);
    single_launches(compare, loads.emplace_back(program), "");
    round_trips(compare, loads[0]);
    while (loads.size() < 8) {
        loads.emplace_back(program);
    }
    single_launches(compare, loads[0], ", others idle");
    {
        std::atomic<bool> stop = false;
        std::thread busy([&] {
            while (!stop) {
                loads[1].loop(loads[1].a);
            }
        });
        single_launches(compare, loads[0], ", another busy");
        stop = true;
        busy.join();
    }
    for (const unsigned every : {16U, 1U}) {
        changing_queues(compare, loads[0], loads[1], every);
    }
    threads(compare, loads);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
