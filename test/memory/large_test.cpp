// Commands on memory whose offsets and sizes don't fit into 32 bits.
#include "support/support.hpp"

namespace oclpp::test {
namespace {

constexpr std::size_t two_gib = std::size_t{1} << 31U;
constexpr std::size_t four_gib = 2 * two_gib;
constexpr std::size_t large_row = 65536;
constexpr std::size_t large_len = four_gib + large_row;
constexpr std::array<std::size_t, 6> spots{0, two_gib - 1, two_gib, four_gib - 1, four_gib, large_len - 1};

template <class Memory>
Ints at_spots(const Memory& memory) {
    Ints values;
    for (const std::size_t spot : spots) {
        std::array<uchar, 1> byte{};
        memory.read(byte).offset(spot).enq();
        values.push_back(byte[0]);
    }
    return values;
}

template <class Memory>
void check_fills(const Memory& memory) {
    CHECK(at_spots(memory) == Ints(6, 1));
    memory.fill(2).offset(four_gib).enq();
    memory.fill(3).offset(two_gib).len(1).enq();
    memory.fill(4).len(two_gib - 1).enq();
    CHECK(at_spots(memory) == Ints{4, 1, 3, 1, 2, 2});
}

struct OnLarge : OnQueue {
    /// With 1 to 6 at the spots.
    [[nodiscard]] Buffer<uchar> numbered() const {
        const auto made = Buffer<uchar>::with_capacity(queue, large_len);
        uchar number = 0;
        for (const std::size_t spot : spots) {
            made.write(std::vector{++number}).offset(spot).enq();
        }
        return made;
    }

    template <class Read, class Write>
    void check_round_trip(Read read, Write write) const {
        const Buffer<uchar> memory = numbered();
        std::vector<uchar> host(large_len);
        read(memory, host).enq();
        for (const std::size_t spot : spots) {
            host[spot] += 10;
        }
        write(memory, host).enq();
        CHECK(at_spots(memory) == iota(6, 11));
    }
};

} // namespace

TEST_CASE_FIXTURE(OnLarge, "beyond 4 GiB: fills") {
    if (!skips_long_test(large_len)) {
        check_fills(Buffer<uchar>::builder().queue(queue).len(large_len).fill_val(1).build());
    }
}

TEST_CASE_FIXTURE(OnLarge, "beyond 4 GiB: shared virtual memory") {
    if (!skips_long_test(large_len) && !skipped(!queue.device().supports_svm(), "shared virtual memory")) {
        const auto memory = SvmBuffer<uchar>::builder().queue(queue).len(large_len).fill_val(1).build();
        check_fills(memory);
        memory.map().write().enq()[four_gib] = 5;
        const auto twin = SvmBuffer<uchar>::builder().queue(queue).copy_host_slice(memory.read_vec()).build();
        CHECK(at_spots(twin) == Ints{4, 1, 3, 1, 5, 2});
    }
}

TEST_CASE_FIXTURE(OnLarge, "beyond 4 GiB: copies, sub-buffers and maps") {
    if (skips_long_test(large_len)) {
        return;
    }
    const auto to = Buffer<uchar>::with_capacity(queue, large_len);
    numbered().copy(to).enq();
    CHECK(at_spots(to) == iota(6, 1));
    to.sub_buffer().offset(four_gib).len(1).build().fill(7).enq();
    to.copy(to).offset(large_len - 1).len(1).dst_offset(two_gib).enq();
    to.map().write().offset(four_gib - 1).len(1).enq()[0] = 8;
    CHECK(at_spots(to) == Ints{1, 2, 6, 8, 7, 6});
}

TEST_CASE_FIXTURE(OnLarge, "beyond 4 GiB: reads and writes") {
    if (!skips_long_test(large_len)) {
        check_round_trip([](const auto& memory, auto& host) { return memory.read(host); },
                         [](const auto& memory, auto& host) { return memory.write(host); });
    }
}

TEST_CASE_FIXTURE(OnLarge, "beyond 4 GiB: first contents") {
    if (!skips_long_test(large_len)) {
        CHECK(at_spots(Buffer<uchar>::from_slice(queue, numbered().read_vec())) == iota(6, 1));
    }
}

TEST_CASE_FIXTURE(OnLarge, "beyond 4 GiB: a rectangle's size") {
    if (skips_long_test(large_len)) {
        return;
    }
    const BufferRect all{.extent = {large_row, large_len / large_row}};
    check_round_trip([&](const auto& memory, auto& host) { return memory.read_rect(host, all); },
                     [&](const auto& memory, auto& host) { return memory.write_rect(host, all); });
    const auto to = Buffer<uchar>::with_capacity(queue, large_len);
    numbered().copy_rect(to, all).enq();
    CHECK(at_spots(to) == iota(6, 1));
}

TEST_CASE_FIXTURE(OnLarge, "beyond 4 GiB: a rectangle's origin and pitch") {
    if (skips_long_test(large_len)) {
        return;
    }
    const Buffer<uchar> memory = numbered();
    std::vector<uchar> host(2);
    memory
        .read_rect(host,
                   {.extent = {1, 1}, .src_origin = {0, four_gib / large_row}, .src_row_pitch = large_row})
        .enq();
    CHECK(host[0] == 5);
    memory.read_rect(host, {.extent = {1, 2}, .src_origin = two_gib, .src_row_pitch = two_gib}).enq();
    CHECK(host == std::vector<uchar>{3, 5});
    buffer<uchar>({7, 8}).copy_rect(memory, {.extent = {1, 2}, .dst_row_pitch = four_gib}).enq();
    CHECK(at_spots(memory) == Ints{7, 2, 3, 4, 8, 6});
    memory.write_rect(host, {.extent = {1, 1, 2}, .dst_row_pitch = large_row, .dst_slice_pitch = four_gib})
        .enq();
    CHECK(at_spots(memory) == Ints{3, 2, 3, 4, 5, 6});
    buffer<uchar>({9, 10})
        .copy_rect(memory, {.extent = {1, 1, 2}, .dst_row_pitch = large_row, .dst_slice_pitch = four_gib})
        .enq();
    CHECK(at_spots(memory) == Ints{9, 2, 3, 4, 10, 6});
}

} // namespace oclpp::test
