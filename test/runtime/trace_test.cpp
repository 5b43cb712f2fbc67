#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "a trace has a track for each queue, with names, sizes and escaped labels") {
    const TempFolder folder;
    const auto data = buffer(Ints(1000));
    const Kernel add = kernel("add");
    add.cmd().args(data, 1).for_each(1000).enq();
    {
        const Trace trace(folder.path / "trace.json");
        add.cmd().args(data, 1).for_each(1000).enq();
        const Queue timed = make_queue();
        data.write(Ints(500)).queue(timed).label("say \"hi\"\n\\ \xE9").enq();
        data.fill(1).len(10).enq();
        data.fill(1).len(10).enq();
        check_parts(trace.summary(), {"count", "add\n", "       2 ", "fill\n"});
    }
    (void)data.map().enq();
    const std::string json = read_whole(folder.path / "trace.json");
    check_parts(json,
                {R"("traceEvents":[)", R"("tid":1,"name":"add")", R"("tid":2,"name":"say \"hi\"\u000a\\ é")",
                 R"("bytes":2000)", R"("GB/s":)", R"("clock":"host")", queue.device().name()});
    CHECK_FALSE(has(json, "map"));
}

TEST_CASE_FIXTURE(OnQueue, "a trace shows skipped commands, and leaves out those still held") {
    const auto data = buffer({1});
    const UserEvent doomed(context);
    const UserEvent later(context);
    Trace trace;
    data.fill(1).label("lost").ewait(doomed).enq();
    doomed.fail();
    CHECK_FAILS(queue.finish(), "skipped");
    data.fill(1).label("waiting").ewait(later).enq();
    trace.stop();
    check_parts(trace.json(), {R"("name":"lost")", R"("failed":true)"});
    CHECK_FALSE(has(trace.json(), "waiting"));
    later.complete();
}

TEST_CASE("a trace file that can't be written is refused at once") {
    CHECK_FAILS(Trace("/no/such/folder/trace.json"), "cannot write '", "folder", "trace.json'");
}

#ifndef _WIN32
TEST_CASE_FIXTURE(OnQueue, "a trace is written through a link") {
    const TempFolder folder;
    std::filesystem::create_symlink(folder.write("target.json", ""), folder.path / "link.json");
    {
        const Trace trace(folder.path / "link.json");
        buffer({0}).fill(1).enq();
    }
    CHECK(std::filesystem::is_symlink(folder.path / "link.json"));
    CHECK(has(read_whole(folder.path / "target.json"), "fill"));
}
#endif

} // namespace oclpp::test
