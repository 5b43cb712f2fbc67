#include "support/support.hpp"

namespace oclpp::test {

TEST_CASE_FIXTURE(OnQueue, "a stream is a queue") {
    const Stream stream(context);
    CHECK(Buffer<int>::from_slice(stream, {1, 2}).read_vec() == Ints{1, 2});
    CHECK(stream.device_index() == 0);
    CHECK(stream.backend() == context.platform().backend());
    CHECK(Stream::retain(stream.handle()) == stream);
    CHECK(has(printed(stream), "Stream(device 0 '" + stream.device().name()));
    CHECK_FAILS(Stream(context, 7), "none at index 7");
    if (stream.device().supports_out_of_order()) {
        CHECK_FAILS(Stream(Queue::builder().context(context).out_of_order().build()), "out of order");
    }
}

TEST_CASE_FIXTURE(OnQueue, "one stream waits for what another recorded") {
    const Stream first(context);
    const Stream second(context);
    const auto data = buffer({0});
    const UserEvent gate(context);
    first.wait(gate);
    second.wait(first.record());
    auto filled = data.fill(1).queue(second).enq_async();
    CHECK_FALSE(filled.wait_for(10ms));
    gate.complete();
    second.synchronize();
    CHECK(filled.ready());
}

TEST_CASE_FIXTURE(OnQueue, "commands behind a wait that fails are skipped, and later ones run") {
    const Stream stream(queue);
    const auto data = buffer({0});
    const UserEvent gate(context);
    stream.wait(gate);
    data.fill(1).enq();
    gate.fail("upstream");
    CHECK_FAILS(stream.synchronize(), "upstream");
    CHECK(data.read_vec() == Ints{0});
}

TEST_CASE_FIXTURE(
    OnQueue, "a wait for an event that has failed is in force until that is heard, and other waits remain") {
    const Stream stream(queue);
    const auto data = buffer({0});
    const UserEvent doomed(context);
    const UserEvent slow(context);
    doomed.fail("early");
    stream.wait(doomed);
    stream.wait(slow);
    CHECK_FAILS(data.fill(1).enq_async().get(), "early");
    auto later = data.fill(2).enq_async();
    CHECK_FALSE(later.wait_for(10ms));
    slow.complete();
    later.get();
    stream.synchronize();
}

TEST_CASE_FIXTURE(OnQueue, "a host function that would wait for itself gets an error, and no late write") {
    const CaughtErrors errors;
    const Stream stream(queue);
    const Queue other = make_queue();
    const auto data = buffer({1});
    const UserEvent gate(context);
    Ints out{0};
    auto function = stream
                        .host_fn([&] {
                            (void)data.read(out).enq_async();
                            data.read(out).queue(other).enq();
                        })
                        .ewait(gate)
                        .enq_async();
    data.fill(2).enq();
    gate.complete();
    CHECK_FAILS(function.get(), "cannot wait for its own stream");
    CHECK(has(errors.text(), "read was cancelled"));
    CHECK(data.read_vec() == Ints{2});
    CHECK(out == Ints{0});
    CHECK_FAILS(stream.synchronize(), "read was cancelled");
}

TEST_CASE_FIXTURE(OnQueue, "a host function runs in stream order") {
    const Stream stream(queue);
    const auto data = buffer({20});
    Ints host{0};
    kernel("add").cmd().args(data, 1).for_each(1).enq();
    data.read(host).block(false).enq();
    stream
        .host_fn([&] {
            std::this_thread::sleep_for(10ms);
            host[0] *= 2;
        })
        .enq();
    data.write(host).block(false).enq();
    CHECK(data.read_vec() == Ints{42});
}

TEST_CASE_FIXTURE(OnQueue, "what a host function throws is its failure") {
    const Stream stream(queue);
    stream.host_fn([] { throw std::length_error("mine"); }).enq();
    CHECK_THROWS_AS(stream.synchronize(), std::length_error);
    CHECK_NOTHROW(stream.synchronize());
    const auto data = buffer({1});
    CHECK_FAILS(stream.host_fn([&] { (void)data.read_vec(); }).enq_async().get(),
                "cannot wait for its own stream");
    stream.host_fn([&] { data.fill(3).enq(); }).enq_async().get();
    CHECK(data.read_vec() == Ints{3});
}

} // namespace oclpp::test
