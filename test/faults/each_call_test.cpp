#include "faults/each_call.hpp"

#include <oclpp/kernels/radix_sort.hpp>
#include <oclpp/kernels/reduce.hpp>
#include <oclpp/offload/bundle.hpp>

namespace oclpp::test {
namespace {

/// In a context of its own, since a context keeps things for later.
struct Scene {
    Context context = Context::builder().build();
    Queue queue = Queue::builder().context(context).build();

    [[nodiscard]] Kernel add() const {
        const Program program =
            Program::builder()
                .src("kernel void add(global int* data, int n) { data[get_global_id(0)] += n; }")
                .build(context);
        return Kernel::builder().program(program).name("add").queue(queue).build();
    }
    [[nodiscard]] Buffer<int> ones(std::size_t count = 64) const {
        return Buffer<int>::from_slice(queue, Ints(count, 1));
    }
};

Future<int> first_of(Buffer<int> buffer) {
    auto read = buffer.read_vec_async();
    co_return (co_await read)[0];
}

} // namespace

TEST_CASE("a buffer that a kernel lets go of is released to the driver") {
    const std::string before = fault_layer::references();
    {
        const Scene scene;
        const Kernel add = scene.add();
        add.set_arg("data", scene.ones());
        add.cmd().arg("n", 1).for_each(64).enq();
        CHECK(has(fault_layer::references(), "clCreateBuffer"));
        add.unset_arg("data");
        CHECK_FALSE(has(fault_layer::references(), "clCreateBuffer"));
    }
    CHECK(eventually([&] { return fault_layer::references() == before; }));
}

TEST_CASE("a context doesn't gather the programs of bundles that are gone") {
    const std::string before = fault_layer::references();
    {
        const Scene scene;
        const auto use_a_bundle = [&] {
            (void)offload::Bundle::open(variable("OCLPP_TEST_BUNDLES") + "/first.bundle")
                .kernel("add", scene.queue);
        };
        // The first may build from source, and the others take the cache's binary.
        use_a_bundle();
        use_a_bundle();
        const std::string settled = fault_layer::references();
        REQUIRE(has(settled, "clCreateProgram"));
        use_a_bundle();
        CHECK(eventually([&] { return fault_layer::references() == settled; }));
    }
    CHECK(eventually([&] { return fault_layer::references() == before; }));
}

TEST_CASE("kept programs go with their context") {
    const std::string before = fault_layer::references();
    {
        const Scene scene;
        (void)Program::builder().src("kernel void k(int n) {}").keep_in_context().build(scene.context);
        CHECK(fault_layer::references() != before);
    }
    CHECK(eventually([&] { return fault_layer::references() == before; }));
}

TEST_CASE("discovery and sub-devices") {
    const std::vector<Device> all = Device::list();
    const Device best = Device::select();
    fail_each_call([&] {
        return Device::list() == all && Device::select() == best &&
               (best.max_sub_devices() < 2 || !best.partition_equally(1).front().name().empty());
    });
}

TEST_CASE("buffers") {
    fail_each_call([] {
        const Scene scene;
        const auto a = Buffer<int>::builder().queue(scene.queue).len(1024).fill_val(7).build();
        const auto b = scene.ones(1024);
        const auto part = a.sub_buffer().offset(512).len(4).build();
        b.copy(part).len(2).enq();
        part.write(Ints{5}).offset(3).enq();
        a.as<std::array<int, 2>>().fill({8, 9}).offset(258).len(1).enq();
        a.migrate().enq();
        a.map().write().offset(518).len(1).enq()[0] = 3;
        Ints out(8);
        a.read_rect(out, {.extent = {8, 1}, .src_origin = {512, 0}, .src_row_pitch = 1024}).enq();
        return out == Ints{1, 1, 7, 5, 8, 9, 3, 7};
    });
}

TEST_CASE("staging, pinned memory and the pool") {
    fail_each_call([] {
        const Scene scene;
        set_staging(scene.context, {.mode = StagingMode::always, .threads = 2, .memory_bytes = 65536});
        const BufferPool pool(scene.queue);
        pool.get<int>(20000).fill(1).enq();
        const auto data = pool.get<int>(20000);
        data.write(iota(20000)).enq();
        PinnedVector<int> pinned(2, scene.context);
        data.read(pinned).offset(5).enq();
        return data.read_vec() == iota(20000) && pinned[1] == 6;
    });
}

TEST_CASE("images and samplers") {
    fail_each_call([] {
        const Scene scene;
        const auto a = Image<R32Float>::builder().queue(scene.queue).dims({4, 2}).build();
        const auto b = Image<R32Float>::builder().queue(scene.queue).dims({4, 2}).build();
        const Sampler sampler = Sampler::builder().context(scene.context).build();
        a.fill({2}).enq();
        a.write(std::vector<R32Float>{{3}}).region({1, 1}).enq();
        a.copy(b).enq();
        b.map().write().enq()(1, 0).r = 4;
        const std::vector<R32Float> out = b.read_vec();
        return out[0].r == 3 && out[1].r == 4 && out[7].r == 2;
    });
}

TEST_CASE("shared virtual memory") {
    if (skipped(!Device::select().supports_svm(), "shared virtual memory")) {
        return;
    }
    fail_each_call([] {
        const Scene scene;
        const auto data = SvmBuffer<int>::builder().queue(scene.queue).len(64).fill_val(1).build();
        scene.add().cmd().args(data, 2).for_each(64).enq();
        data.map().write().len(64).enq()[0] = 3;
        return data.read_vec() == Ints(64, 3);
    });
}

TEST_CASE("programs from source, and launches") {
    fail_each_call([] {
        const Scene scene;
        const Program program = Program::builder()
                                    .src("typedef int word; kernel void k(global word* out, word n) { "
                                         "out[get_global_id(0)] += n; }")
                                    .cache(false)
                                    .build(scene.context);
        const auto data = scene.ones();
        const Kernel k = Kernel::builder().program(program).name("k").queue(scene.queue).arg(data).build();
        for (const int n : {1, 2, 3}) {
            k.cmd().arg("n", n).for_each(64).enq();
        }
        return data.read_vec() == Ints(64, 7);
    });
}

TEST_CASE("linking, and saved binaries") {
    if (skipped(!Device::select().supports_linking(), "a linker")) {
        return;
    }
    const ProgramObject object = Program::builder().src("kernel void k(int n) {}").compile(shared_context());
    const std::vector<std::byte> saved = Program::link({object}).binary();
    fail_each_call([&] {
        return Program::link({object}).kernel_names() ==
               Program::builder().binary(saved).build(shared_context()).kernel_names();
    });
}

TEST_CASE("SPIR-V") {
    const std::string file = variable("OCLPP_TEST_SPIRV");
    if (skipped(file.empty(), "clang and llvm-spirv") || skipped(!Device::select().supports_il(), "SPIR-V")) {
        return;
    }
    fail_each_call([&] {
        const Queue queue = Queue::builder().context(shared_context()).build();
        const Program program = Program::builder()
                                    .il_file(file)
                                    .spec_constant(1, std::int64_t{-7})
                                    .cache(false)
                                    .build(shared_context());
        const auto whole = Buffer<std::int64_t>::with_capacity(queue, 3);
        const auto fraction = Buffer<float>::with_capacity(queue, 1);
        const Kernel constants = Kernel::builder().program(program).name("constants").queue(queue).build();
        constants.cmd().args(whole, fraction).for_each(1).enq();
        return whole.read_vec() == std::vector<std::int64_t>{-7, 20, 0};
    });
}

TEST_CASE("queues, events and futures") {
    fail_each_call([] {
        const Scene scene;
        const Queue other = Queue::builder().context(scene.context).profiling().build();
        const auto data = scene.ones();
        const Event filled;
        Future<int> first;
        {
            const UserEvent gate(scene.context);
            (void)data.write(Ints(64, 2)).ewait(gate).enq_async();
            data.fill(3).len(1).queue(other).enew(filled).enq();
            first = first_of(data).then([](int value) { return value + 1; });
            gate.complete();
        }
        const int value = first.get();
        other.finish();
        scene.queue.finish();
        return value == 4 && filled.status() == EventStatus::complete && data.read_vec(other)[63] == 2;
    });
}

TEST_CASE("chains, streams and lending") {
    fail_each_call([] {
        const Scene scene;
        const Stream stream(scene.context);
        const auto data = scene.ones();
        const Ints in(64, 2);
        Ints out(64);
        Chain(scene.queue)
            .then(data.write(in))
            .then(data.fill(3).len(1).queue(stream))
            .then(data.read(out))
            .enq();
        auto called = std::make_shared<std::atomic<bool>>();
        stream.host_fn([called] { *called = true; }).enq();
        Ints lent(64);
        lend_mut(stream, lent, [&](auto& view) { data.copy(view.buffer()).queue(stream).enq(); });
        stream.synchronize();
        return *called && out[0] == 3 && out[63] == 2 && lent == out;
    });
}

TEST_CASE("a traced pipeline") {
    const TempFolder folder;
    fail_each_call([&] {
        const Trace trace(folder.path / "trace.json");
        const Scene scene;
        Ints out(300);
        const Ints in = iota(300);
        Pipeline(scene.queue, {.chunk_len = 128, .depth = 2})
            .run([](const Chunk& chunk, const Buffer<int>& to,
                    const Buffer<int>& from) { from.copy(to).queue(chunk.queue).enq(); },
                 in_out(out), input_only(in));
        return out == in;
    });
}

TEST_CASE("offload") {
    fail_each_call([] {
        const Scene scene;
        const auto data = scene.ones();
        const auto bundle = offload::Bundle::open(variable("OCLPP_TEST_BUNDLES") + "/first.bundle");
        bundle.kernel("add", scene.queue).cmd().args(data, 2).for_each(64).enq();
        return data.read_vec() == Ints(64, 3);
    });
}

TEST_CASE("the ready kernels") {
    const auto scenario = [] {
        const Queue queue = Queue::builder().context(shared_context()).build();
        const auto keys = Buffer<int>::from_slice(queue, Ints{3, -1, 2});
        const kernels::RadixSort sort(queue);
        sort(keys).enq();
        return keys.read_vec() == Ints{-1, 2, 3} && kernels::Sum<int>(queue).of(keys) == 4;
    };
    // On a GPU this makes a queue that the context keeps.
    (void)BufferPool(shared_context()).get<int>(1);
    const auto all_but_programs = [] {
        std::string held = fault_layer::references();
        for (std::size_t at = 0; (at = held.find("clCreateProgram")) != std::string::npos;) {
            held.erase(at, held.find('\n', at) + 1 - at);
        }
        return held;
    };
    const std::string idle = all_but_programs();
    // The context keeps the programs from this run. Building them is the scenario above.
    REQUIRE(scenario());
    REQUIRE(eventually([&] { return all_but_programs() == idle; }));
    fail_each_call(scenario);
}

} // namespace oclpp::test
