#include "support/gl_context.hpp"

namespace oclpp::test {
namespace {

/// Draws white triangles from the bound buffer of 2D positions.
void draw_triangles(int vertices) {
    const GLuint program = GL(CreateProgram)();
    for (const auto& [kind, text] :
         {std::pair<GLenum, const char*>{
              GL_VERTEX_SHADER,
              "#version 330\nlayout(location = 0) in vec2 p; void main() { gl_Position = vec4(p, 0, 1); }"},
          {GL_FRAGMENT_SHADER, "#version 330\nout vec4 c; void main() { c = vec4(1); }"}}) {
        const GLuint shader = GL(CreateShader)(kind);
        GL(ShaderSource)(shader, 1, &text, nullptr);
        GL(CompileShader)(shader);
        GL(AttachShader)(program, shader);
    }
    GL(LinkProgram)(program);
    GL(UseProgram)(program);
    GLuint array = 0;
    GL(GenVertexArrays)(1, &array);
    GL(BindVertexArray)(array);
    GL(VertexAttribPointer)(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    GL(EnableVertexAttribArray)(0);
    GL(DrawArrays)(GL_TRIANGLES, 0, vertices);
}

} // namespace

TEST_CASE_FIXTURE(OnGl, "the context takes the path that the device allows, and says why not the other") {
    if (const InteropPath asked = path_under_test(); asked != InteropPath::automatic) {
        REQUIRE(path() == (asked == InteropPath::imported ? InteropPath::copied : asked));
    }
    const GLuint name = gl_buffer(Ints{1});
    CHECK(Buffer<int>::from_gl_buffer(context, {}, name).interop_path() == path());
    CHECK(Buffer<int>::from_gl_buffer(context, {}, name, InteropPath::staged).interop_path() ==
          InteropPath::staged);
    CHECK_FAILS_AS(Unsupported, Buffer<int>::from_gl_buffer(context, {}, name, InteropPath::imported),
                   "cannot be imported", "gl::create_buffer");
    const Context staged = gl::context_from_current(InteropPath::staged);
    CHECK(gl::path_of(staged) == InteropPath::staged);
    CHECK_FAILS_AS(Unsupported, Buffer<int>::from_gl_buffer(staged, {}, name, InteropPath::shared),
                   "does not share with OpenGL");

    InteropPath fastest = InteropPath::staged;
    if (can_take(InteropPath::copied)) {
        fastest = InteropPath::copied;
    } else {
        CHECK_FAILS_AS(Unsupported, gl::context_from_current(InteropPath::copied),
                       on_windows ? "built for Windows" : "has no cl_khr_external_memory_opaque_fd");
    }
    if (can_take(InteropPath::shared)) {
        fastest = fastest == InteropPath::copied && on_nvidia() ? fastest : InteropPath::shared;
    } else {
        CHECK_FAILS_AS(Unsupported, gl::context_from_current(InteropPath::shared), context.device().name(),
                       "it has no cl_khr_gl_sharing");
    }
    CHECK(gl::path_of(gl::context_from_current()) == fastest);
    CHECK((fastest == InteropPath::staged || context.device() == context.platform().devices().back()));
    CHECK_FAILS(buffer({1}).interop_path(), "OpenCL's own");
}

TEST_CASE_FIXTURE(OnGl, "a kernel writes vertices, and OpenGL draws them") {
    gl_framebuffer(gl_renderbuffer(GL_R8, 4, 1));
    GL(Viewport)(0, 0, 4, 1);
    const auto vertices =
        Buffer<float2>::from_gl_buffer(queue, MemFlags::write_only, gl_buffer(std::vector<float2>(6)));
    CHECK(vertices.len() == 6);
    const Kernel quad = kernel_of(R"(kernel void k(global float2* out, int column) {
        const int i = get_global_id(0), corner = i < 3 ? i : i - 2;
        out[i] = (float2)(-1 + 0.5f * (column + corner % 2), corner / 2 * 2 - 1); })");
    quad.set_arg("out", vertices);
    Chain frame;
    frame.then(vertices.cmd().gl_acquire()).then(quad.cmd().for_each(6)).then(vertices.cmd().gl_release());
    for (std::size_t column = 0; column < 4; ++column) {
        quad.set_arg("column", column);
        frame.enq();
        GL(Clear)(GL_COLOR_BUFFER_BIT);
        draw_triangles(6);
        Bytes pixels(4);
        GL(ReadPixels)(0, 0, 4, 1, GL_RED, GL_UNSIGNED_BYTE, pixels.data());
        Bytes expected(4);
        expected[column] = 255;
        CHECK(pixels == expected);
    }
}

TEST_CASE_FIXTURE(OnGl, "OpenGL and OpenCL take turns on buffers, across queues") {
    const GLuint a = gl_buffer(Ints{1, 2});
    const GLuint b = gl_buffer(Ints{0, 0});
    const auto from = Buffer<int>::from_gl_buffer(queue, MemFlags::read_only, a);
    const auto to = Buffer<int>::from_gl_buffer(context, {}, b, InteropPath::staged);
    const Kernel add = kernel("add");
    for (int round = 1; round <= 3; ++round) {
        GL(BindBuffer)(GL_ARRAY_BUFFER, a);
        GL(BufferSubData)(GL_ARRAY_BUFFER, 0, sizeof round, &round);
        {
            const auto held = gl::acquire(Stream(context), from, to);
            from.copy(to).enq();
            add.cmd().args(to.create_sub_buffer({}, 0, 1), 10).for_each(1).queue(make_queue()).enq();
        }
        CHECK(contents(b) == Ints{round + 10, 2});
    }
}

TEST_CASE_FIXTURE(OnGl, "sub-buffers work, whether they are made before an acquire or after") {
    const std::size_t half = alignment();
    for (const auto& data : {Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(Ints(2 * half))),
                             gl::create_buffer<int>(queue, 2 * half)}) {
        const auto second = data.create_sub_buffer({}, half, half);
        for (int round = 1; round <= 3; ++round) {
            {
                const auto held = gl::acquire(queue, data);
                data.create_sub_buffer({}, 0, half).fill(round).enq();
                second.fill(round).enq();
                kernel("add").cmd().args(second, 10).for_each(half).enq();
            }
            Ints expected(half, round);
            expected.resize(2 * half, round + 10);
            CHECK(contents(gl::name_of(data)) == expected);
        }
    }
}

TEST_CASE_FIXTURE(OnGl, "only the directions that the flags need are copied") {
    const GLuint name = gl_buffer(Ints{1, 2});
    const auto input = Buffer<int>::from_gl_buffer(queue, MemFlags::read_only, name, InteropPath::staged);
    input.gl_acquire().enq();
    CHECK(input.read_vec() == Ints{1, 2});
    CHECK_FAILS(input.fill(0).enq(), "fill writes OpenGL buffer", "read_only");
    const int changed = 5;
    GL(BufferSubData)(GL_ARRAY_BUFFER, 0, sizeof changed, &changed);
    input.gl_release().enq();
    CHECK(contents(name) == Ints{5, 2});

    const auto output = Buffer<int>::from_gl_buffer(queue, MemFlags::write_only, name, InteropPath::staged);
    output.gl_acquire().enq_async().get();
    output.fill(7).len(1).enq();
    output.gl_release().enq_async().get();
    CHECK(contents(name) == Ints{7, 0});
}

TEST_CASE_FIXTURE(OnGl, "storage that the host may not write still gets a kernel's results") {
    const GLuint name = gl_buffer(Ints{});
    GL(BufferStorage)(GL_ARRAY_BUFFER, 8, Ints{1, 2}.data(), 0);
    const auto data = Buffer<int>::from_gl_buffer(queue, {}, name);
    Chain()
        .then(data.gl_acquire())
        .then(kernel("add").cmd().args(data, 1).for_each(2))
        .then(data.gl_release())
        .enq();
    CHECK(contents(name) == Ints{2, 3});
}

TEST_CASE_FIXTURE(OnGl, "an acquire waits for events without blocking, and failures reach the release") {
    const GLuint name = gl_buffer(Ints{1});
    const auto data = Buffer<int>::from_gl_buffer(queue, {}, name);
    const Kernel add = kernel("add");
    const UserEvent gate(context);
    auto acquired = data.gl_acquire().ewait(gate).enq_async();
    add.cmd().args(data, 1).for_each(1).enq();
    CHECK_FALSE(acquired.wait_for(10ms));
    gate.complete();
    data.gl_release().enq();
    CHECK(contents(name) == Ints{2});

    const UserEvent failed(context);
    failed.fail("no frame");
    CHECK_FAILS(
        Chain().then(data.gl_acquire().ewait(failed)).then(data.fill(9)).then(data.gl_release()).enq(),
        "no frame");
    CHECK(contents(name) == Ints{2});

    const UserEvent never(context);
    const auto leave_early = [&] {
        const auto held = gl::acquire(queue, data);
        data.fill(9).ewait(never).enq();
        throw Error(CL_INVALID_VALUE, "left early");
    };
    CHECK_FAILS(leave_early(), "left early");
    CHECK(contents(name) == Ints{2});

    auto held = gl::acquire(queue, data);
    add.cmd().args(data, 1).for_each(1).enq();
    held.release();
    CHECK(contents(name) == Ints{3});
}

TEST_CASE_FIXTURE(OnGl, "work that was cut short doesn't replace a write_only buffer's contents") {
    const GLuint name = gl_buffer(Ints{7});
    const auto data = Buffer<int>::from_gl_buffer(queue, MemFlags::write_only, name, InteropPath::staged);
    const UserEvent gate(context);
    data.gl_acquire().enq();
    data.fill(1).ewait(gate).enq();
    gate.fail("no frame");
    CHECK_FAILS(data.gl_release().enq(), "fill was skipped", "no frame");
    CHECK(contents(name) == Ints{7});

    const UserEvent never(context);
    const auto leave_early = [&] {
        const auto held = gl::acquire(queue, data);
        buffer({0}).fill(1).ewait(never).enq();
        throw Error(CL_INVALID_VALUE, "left early");
    };
    CHECK_FAILS(leave_early(), "left early");
    CHECK(contents(name) == Ints{7});

    // Only the driver knows that this kernel lacks an argument.
    const Kernel refused = Kernel::adopt(clCreateKernel(common_program(context).handle(), "add", nullptr));
    Chain frame(queue);
    frame.then(data.gl_acquire()).then(refused.cmd().args(data).for_each(1)).then(data.gl_release());
    CHECK_FAILS(frame.enq(), "chain step 2");
    CHECK(contents(name) == Ints{7});
    refused.set_arg(1, 3);
    frame.enq();
    CHECK(contents(name) == Ints{3});
}

TEST_CASE_FIXTURE(OnGl, "a release waits for unordered commands, and gives back what it can") {
    const GLuint kept = gl_buffer(Ints{7});
    const GLuint resized = gl_buffer(Ints{7});
    const auto a = Buffer<int>::from_gl_buffer(queue, {}, kept);
    const auto b = Buffer<int>::from_gl_buffer(queue, {}, resized, InteropPath::staged);
    auto held = gl::acquire(queue, a, b);
    const UserEvent gate(context);
    a.fill(1).queue(make_queue()).unordered().ewait(gate).enq();
    const Thread opener([&] {
        std::this_thread::sleep_for(20ms);
        gate.complete();
    });
    GL(BufferData)(GL_ARRAY_BUFFER, 8, Ints{5, 6}.data(), GL_DYNAMIC_DRAW);
    CHECK_FAILS(held.release(), "resized");
    CHECK(contents(kept) == Ints{1});
    CHECK(contents(resized) == Ints{5, 6});
    gl::acquire(queue, a).release();

    Thread([&] {
        const OtherGlContext other;
        CHECK_FAILS(a.gl_acquire().enq(), "another OpenGL context");
        // The driver knows only the first context's names.
        const auto own = Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(Ints{41, 42}));
        CHECK(own.interop_path() != InteropPath::shared);
        const auto acquired = gl::acquire(queue, own);
        CHECK(own.read_vec() == Ints{41, 42});
    }).join();
}

TEST_CASE_FIXTURE(OnGl, "use out of turn is refused, and leaves the buffer usable") {
    const GLuint name = gl_buffer(Ints{1});
    const auto data = Buffer<int>::from_gl_buffer(queue, {}, name);
    const std::string object = "OpenGL buffer " + std::to_string(name);
    const Kernel add = kernel("add");
    const auto launch = [&] { add.cmd().args(data, 1).for_each(1).enq(); };
    CHECK_FAILS(launch(), "add uses " + object, "not acquired", "gl_acquire()", "gl_buffer_test.cpp");
    CHECK_FAILS(data.as<uchar>().read_vec(), "not acquired");
    CHECK_FAILS(data.gl_release().enq(), object, "cannot be released");
    CHECK_FAILS(Chain().then(data.gl_acquire()).then(data.gl_release()).then(data.fill(0)).enq(),
                "chain step 3", "not acquired");
    CHECK_FAILS(gl::acquire(queue, data, data), "twice");
    CHECK_FAILS(gl::acquire(queue, data, buffer({1})), "came from OpenGL", "OpenCL's own",
                "gl_buffer_test.cpp");
    CHECK_FAILS(data.d3d11_acquire().enq(), "came from Direct3D 11", object);
    CHECK_FAILS(data.create_sub_buffer({}, 0, 1).gl_acquire().enq(), "the whole of it");

    auto held = gl::acquire(queue, data);
    launch();
    launch();
    CHECK_FAILS(data.gl_acquire().enq(), object, "already acquired");
    {
        const auto map = data.map().enq();
        CHECK_FAILS(held.release(), "mapped");
    }
    launch();
    launch();
    held.release();
    CHECK_FAILS(launch(), "not acquired");
    CHECK(contents(name) == Ints{5});

    const CaughtErrors caught;
    Buffer<int>::from_gl_buffer(queue, {}, name).gl_acquire().enq();
    CHECK(eventually([&] { return has(caught.text(), "dropped while acquired"); }));
}

TEST_CASE_FIXTURE(OnGl, "what is no buffer, or not the one that was wrapped, is refused") {
    CHECK_FAILS(Buffer<int>::from_gl_buffer(queue, {}, 54321), "54321 is not a buffer", "gl_buffer_test.cpp");
    CHECK_FAILS(Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(Ints{})), "has no storage");
    CHECK_FAILS(Buffer<float4>::from_gl_buffer(queue, {}, gl_buffer(Ints(5))), "20 bytes", "no whole number",
                "float4");
    CHECK_FAILS(Buffer<int>::from_gl_buffer(Queue(), {}, 1), "empty handle");
    const GLuint name = gl_buffer(Ints{1, 2});
    CHECK_FAILS(Buffer<int>::from_gl_buffer(queue, MemFlags::use_host_ptr, name), "not use_host_ptr");

    const auto data = Buffer<int>::from_gl_buffer(queue, {}, name);
    make_gl_current(false);
    CHECK_FAILS(gl::context_from_current(), "current OpenGL context");
    CHECK_FAILS(Buffer<int>::from_gl_buffer(queue, {}, name), "current OpenGL context");
    CHECK_FAILS(data.gl_acquire().enq(), "current OpenGL context");
    make_gl_current();
    data.gl_acquire().enq();
    data.fill(3).enq();
    Thread([&] { CHECK_FAILS(data.gl_release().enq(), "current OpenGL context"); }).join();
    data.gl_release().enq();
    CHECK(contents(name) == Ints{3, 3});

    GL(MapBuffer)(GL_ARRAY_BUFFER, GL_READ_ONLY);
    CHECK_FAILS(data.gl_acquire().enq(), "is mapped");
    GL(UnmapBuffer)(GL_ARRAY_BUFFER);
    GL(BufferData)(GL_ARRAY_BUFFER, 12, nullptr, GL_DYNAMIC_DRAW);
    CHECK_FAILS(data.gl_acquire().enq(), "resized", "from 8 bytes to 12 bytes");
    GL(DeleteBuffers)(1, &name);
    CHECK_FAILS(data.gl_acquire().enq(), "is not a buffer");
}

TEST_CASE_FIXTURE(OnGl, "the emulated driver itself refuses use without an acquire") {
    if (skipped(path() == InteropPath::staged || on_nvidia(), "the emulation of a sharing extension")) {
        return;
    }
    const auto data = Buffer<int>::from_gl_buffer(queue, {}, gl_buffer(Ints{1}));
    int value = 0;
    CHECK(clEnqueueReadBuffer(queue.handle(), data.handle(), CL_TRUE, 0, sizeof value, &value, 0, nullptr,
                              nullptr) == CL_INVALID_OPERATION);
}

} // namespace oclpp::test
