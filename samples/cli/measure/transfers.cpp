#include "measure/c_api.hpp"
#include "measure/measure.hpp"

#include <oclpp/kernels/saxpy.hpp>

#include <algorithm>

namespace oclpp::measure {
namespace {

constexpr std::size_t gibibyte = std::size_t{1} << 30U;

/// One direction of a blocking transfer, through each interface.
struct Way {
    [[nodiscard]] std::string name() const { return reads ? "read" : "write"; }

    [[nodiscard]] Callback<void()> ours(std::span<float> host) const {
        return [*this, host] { reads ? buffer.read(host).enq() : buffer.write(host).enq(); };
    }
    [[nodiscard]] Callback<void()> plain(std::span<float> host) const {
        return [api = CApi(), read = reads, queue = buffer.default_queue().handle(), memory = buffer.handle(),
                host] {
            must(read ? api.clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, host.size_bytes(), host.data(), 0,
                                                nullptr, nullptr)
                      : api.clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, host.size_bytes(), host.data(), 0,
                                                 nullptr, nullptr));
        };
    }
    [[nodiscard]] Callback<void()> through(const Peer& peer, std::span<float> host) const {
        return
            [&peer, read = reads, queue = buffer.default_queue().handle(), memory = buffer.handle(), host] {
                read ? peer.read(queue, memory, std::as_writable_bytes(host))
                     : peer.write(queue, memory, std::as_bytes(host));
            };
    }

    const Buffer<float>& buffer;
    bool reads;
};

void compare_large(const Bench& bench, const Way& way, std::span<float> host, std::span<float> pinned) {
    std::vector<Callback<void()>> jobs{way.ours(host), way.plain(pinned), way.plain(host)};
    for (const Peer& peer : bench.peers) {
        jobs.push_back(way.through(peer, host));
    }
    std::vector<double> rates = race(jobs, 2);
    std::ranges::transform(rates, rates.begin(),
                           [&](double time) { return static_cast<double>(host.size_bytes()) / time / 1e9; });
    const std::string name = way.name() + ' ' + size_name(host.size_bytes());
    Figure figure{"vector " + name, "GB/s", rates[0], "the C API, pinned", rates[1], {{"C API", rates[2]}}};
    for (std::size_t i = 0; i < bench.peers.size(); ++i) {
        figure.others.emplace_back(bench.peers[i].name, rates[3 + i]);
    }
    bench.report(figure);
    const std::vector<double> times = race({way.ours(pinned), way.plain(pinned)});
    const double gigabytes = static_cast<double>(pinned.size_bytes()) / 1e9;
    bench.report({"pinned " + name, "GB/s", gigabytes / times[0], "the C API, pinned", gigabytes / times[1]});
}

void time_to_return(const Bench& bench, const Way& way, std::span<float> host) {
    std::vector<double> back;
    const double whole = race({[&] {
                                  Future<void> done;
                                  back.push_back(seconds_of([&] {
                                      done = way.reads ? way.buffer.read(host).enq_async()
                                                       : way.buffer.write(host).enq_async();
                                  }));
                                  done.get();
                              }},
                              0.3)[0];
    std::ranges::sort(back);
    bench.report({"enq_async " + way.name() + ' ' + size_name(host.size_bytes()),
                  "ms",
                  back[back.size() / 2] * 1e3,
                  "the transfer",
                  whole * 1e3,
                  {{"slowest", back.back() * 1e3}}});
}

} // namespace

void transfers(const Bench& bench) {
    const std::size_t n = fitting_bytes(bench.queue.device(), gibibyte, 2) / sizeof(float);
    std::vector<float> host = random_floats(n, 1);
    PinnedVector<float> pinned(host.begin(), host.end(), bench.queue.context());
    const auto buffer = Buffer<float>::from_slice(bench.queue, host);
    for (const Way& way : {Way{buffer, false}, Way{buffer, true}}) {
        for (const std::size_t len : {n / 4, n}) {
            compare_large(bench, way, std::span(host).first(len), std::span(pinned).first(len));
        }
        time_to_return(bench, way, host);
    }
    const StagingStats stats = staging_stats(bench.queue.context());
    bench.report({"staging memory",
                  "MiB",
                  static_cast<double>(stats.pinned_bytes >> 20U),
                  "its limit",
                  static_cast<double>(staging_options(bench.queue.context()).memory_bytes >> 20U),
                  {{"threads", static_cast<double>(stats.threads)}}});
}

void sizes(const Bench& bench) {
    const std::size_t most = fitting_bytes(bench.queue.device(), gibibyte, 1);
    std::vector<float> host = random_floats(most / sizeof(float), 1);
    const auto buffer = Buffer<float>::from_slice(bench.queue, host);
    for (const Way& way : {Way{buffer, false}, Way{buffer, true}}) {
        for (std::size_t bytes = 4; bytes <= most;
             bytes *= bytes >= (1U << 20U) && bytes < (1U << 26U) ? 2 : 4) {
            const auto part = std::span(host).first(bytes / sizeof(float));
            const auto times = race({way.ours(part), way.plain(part)}, bytes >= (1U << 24U) ? 1.0 : 0.2);
            bench.report({"size " + way.name() + ' ' + size_name(bytes), "us", times[0] * 1e6, "the C API",
                          times[1] * 1e6});
        }
    }
}

void pipeline(const Bench& bench) {
    const Queue& queue = bench.queue;
    const std::size_t n = fitting_bytes(queue.device(), 2 * gibibyte, 2) / sizeof(float);
    std::vector<float> x = random_floats(n, 1);
    std::vector<float> y = random_floats(n, 2);
    const kernels::Saxpy kernel(queue);
    const auto whole_x = Buffer<float>::with_capacity(queue, n);
    const auto whole_y = Buffer<float>::with_capacity(queue, n);

    const auto piped = [&] {
        Pipeline(queue).run([&](const Chunk&, const auto& ys, const auto& xs) { kernel(ys, xs, 0.5F).enq(); },
                            in_out(y), input_only(x));
    };
    const auto plain = [&] {
        Way{whole_x, false}.plain(x)();
        Way{whole_y, false}.plain(y)();
        kernel(whole_y, whole_x, 0.5F).enq();
        Way{whole_y, true}.plain(y)();
    };
    const auto times = race({piped, plain}, 3);
    const double gigabytes = static_cast<double>(3 * n * sizeof(float)) / 1e9;
    bench.report({"pipeline " + size_name(2 * n * sizeof(float)), "GB/s", gigabytes / times[0],
                  "write, run, read", gigabytes / times[1]});
}

} // namespace oclpp::measure
