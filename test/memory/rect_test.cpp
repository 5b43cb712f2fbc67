#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "rectangles are read, written and copied") {
    const auto grid = buffer(iota(24));
    Ints box(4);
    grid.read_rect(box, {.extent = {2, 2}, .src_origin = {1, 2}, .src_row_pitch = 4}).enq();
    CHECK(box == Ints{9, 10, 13, 14});
    grid.read_rect(box,
                   {.extent = {1, 2, 2}, .src_origin = {3, 1, 0}, .src_row_pitch = 4, .src_slice_pitch = 12})
        .enq();
    CHECK(box == Ints{7, 11, 19, 23});

    const auto small = buffer(Ints(9));
    small
        .write_rect(
            iota(6),
            {.extent = {2, 2}, .src_origin = 1, .src_row_pitch = 3, .dst_origin = {1, 1}, .dst_row_pitch = 3})
        .enq();
    CHECK(small.read_vec() == Ints{0, 0, 0, 0, 1, 2, 0, 4, 5});
    grid.copy_rect(small, {.extent = {1, 3}, .src_origin = 2, .src_row_pitch = 4, .dst_row_pitch = 3}).enq();
    CHECK(small.read_vec() == Ints{2, 0, 0, 6, 1, 2, 10, 4, 5});
}

TEST_CASE_FIXTURE(OnQueue, "a buffer may end with a box's last element") {
    for (const Dims extent : {Dims(2, 1, 1), Dims(2, 5, 1), Dims(2, 1, 3), Dims(2, 5, 3)}) {
        CAPTURE(extent);
        const Dims origin(1, 2, 1);
        Ints places;
        for (std::size_t i = 0; i < extent.len(); ++i) {
            const std::size_t row = i / 2;
            places.push_back(static_cast<int>(1 + (i % 2) + (7 * (2 + (row % extent[1]))) +
                                              (70 * (1 + (row / extent[1])))));
        }
        const std::size_t len = static_cast<std::size_t>(places.back()) + 1;
        const auto grid = buffer(iota(len));
        Ints got(places.size());
        grid.read_rect(got,
                       {.extent = extent, .src_origin = origin, .src_row_pitch = 7, .src_slice_pitch = 70})
            .enq();
        CHECK(got == places);

        Ints expected(len);
        for (const int place : places) {
            expected[static_cast<std::size_t>(place)] = place;
        }
        const BufferRect spread{
            .extent = extent, .dst_origin = origin, .dst_row_pitch = 7, .dst_slice_pitch = 70};
        const auto written = buffer(Ints(len));
        written.write_rect(places, spread).enq();
        CHECK(written.read_vec() == expected);
        const auto copied = buffer(Ints(len));
        buffer(places).copy_rect(copied, spread).enq();
        CHECK(copied.read_vec() == expected);
    }
}

TEST_CASE_FIXTURE(OnQueue, "rectangles in one buffer may interleave but not meet") {
    const auto grid = buffer(iota(12));
    grid.copy_rect(grid, {.extent = {2, 3}, .src_row_pitch = 4, .dst_origin = 2, .dst_row_pitch = 4}).enq();
    CHECK(grid.read_vec() == Ints{0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9});
    grid.copy_rect(grid, {.extent = {1, 3}, .src_row_pitch = 4, .dst_origin = 1, .dst_row_pitch = 2}).enq();
    CHECK(grid.read_vec() == Ints{0, 0, 0, 4, 4, 8, 4, 5, 8, 9, 8, 9});
    CHECK_FAILS(
        grid.copy_rect(grid, {.extent = {2, 2}, .src_row_pitch = 4, .dst_origin = {1, 1}, .dst_row_pitch = 4})
            .enq(),
        "overlap");
}

TEST_CASE_FIXTURE(OnQueue, "bad rectangles are refused") {
    const auto grid = buffer(iota(16));
    Ints host(5);
    CHECK_FAILS(grid.read_rect(host, {.extent = {3, 2}}).enq(), "needs 6 elements", "the host range has 5");
    CHECK_FAILS(grid.write_rect(host, {.extent = {2, 2}, .dst_origin = {3, 3}, .dst_row_pitch = 4}).enq(),
                "at 3x3", "the buffer has 16");
    CHECK_FAILS(grid.read_rect(host, {.extent = {2, 2}, .src_row_pitch = 1}).enq(), "src_row_pitch 1");
    CHECK_FAILS(grid.read_rect(host, {.extent = {2, 2}, .dst_slice_pitch = 5}).enq(), "dst_slice_pitch 5");
    CHECK_FAILS(grid.read_rect(host, {.extent = {1, 3}, .src_row_pitch = SIZE_MAX / 2}).enq(), "overflows");
    CHECK_FAILS(grid.read_rect(host, {.extent = {2, 2}, .src_origin = {3, 0}, .src_row_pitch = 4}).enq(),
                "passes the end of a row of 4");
    CHECK_FAILS(grid.read_rect(host, {.extent = {2, 2}, .src_origin = {1, 1}}).enq(),
                "give the src_row_pitch");
    CHECK_FAILS(grid.read_rect(host, {.extent = {1, 1, 2}, .src_origin = {0, 1, 0}}).enq(),
                "give the src_slice_pitch");
    CHECK_FAILS(grid.read_rect(host, {}).enq(), "no extent");
    CHECK(host == Ints(5));
}

} // namespace oclpp::test
