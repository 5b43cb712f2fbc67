// Squares a stream of numbers in chunks, and prints where the time went.
#include <oclpp/oclpp.hpp>

#include <algorithm>
#include <iostream>
#include <numeric>

using namespace oclpp;

int main() {
    const Trace trace;
    const auto pq = ProQue::builder()
                        .src(R"(
        kernel void square(global const uint* in, global ulong* out) {
            ulong value = in[get_global_id(0)];
            out[get_global_id(0)] = value * value;
        })")
                        .build();
    const Kernel square = pq.kernel_builder("square").build();

    constexpr std::uint32_t count = 1000000;
    std::uint32_t next = 0;
    std::uint64_t sum = 0;
    Pipeline(pq.queue(), {.chunk_len = 1 << 16})
        .stream<std::uint32_t, std::uint64_t>(
            [&](std::span<std::uint32_t> room) {
                const auto part = room.first(std::min<std::size_t>(room.size(), count - next));
                std::ranges::generate(part, [&] { return next++; });
                return part.size();
            },
            [&](const Chunk& chunk, const auto& in, const auto& out) {
                square.cmd().args(in, out).for_each(chunk.len).enq();
            },
            [&](std::span<const std::uint64_t> squares) {
                sum = std::accumulate(squares.begin(), squares.end(), sum);
            });
    std::cout << trace.summary() << "sum of squares = " << sum << '\n';
}
