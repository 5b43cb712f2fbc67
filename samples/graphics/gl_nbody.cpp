// Two discs of stars collide. A kernel moves them in an OpenGL vertex buffer, and OpenGL draws that to a PNG.
// Usage: gl_nbody [FILE.png [STEPS [imported|copied|shared|staged]]]
#include "headless_gl.hpp"
#include "save_png.hpp"

#include <oclpp/gl.hpp>

#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <numbers>
#include <random>

using namespace oclpp;

namespace {

constexpr int stars = 3072;
constexpr int side = 640;

// A position's w is its mass.
constexpr const char* source = R"(
kernel void pull(global const float4* position, global float4* velocity, int count, float dt) {
    const float3 here = position[get_global_id(0)].xyz;
    float3 acceleration = 0;
    for (int other = 0; other < count; ++other) {
        const float3 way = position[other].xyz - here;
        const float nearness = rsqrt(dot(way, way) + 0.002f);
        acceleration += way * position[other].w * nearness * nearness * nearness;
    }
    velocity[get_global_id(0)].xyz += dt * acceleration;
}
kernel void move(global float4* position, global const float4* velocity, float dt) {
    position[get_global_id(0)].xyz += dt * velocity[get_global_id(0)].xyz;
})";

constexpr const char* vertex_shader = R"(#version 330
layout(location = 0) in vec4 star;
out vec3 tint;
void main() {
    gl_Position = vec4(star.xy / 2.2, 0, 1);
    tint = gl_VertexID % 2 == 0 ? vec3(0.75, 0.45, 0.2) : vec3(0.25, 0.45, 0.8);
})";

constexpr const char* fragment_shader = R"(#version 330
in vec3 tint;
out vec4 color;
void main() { color = vec4(tint, 1); })";

/// Even stars circle one heavy centre, and odd ones the other.
void make_discs(std::vector<float4>& positions, std::vector<float4>& velocities) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the same picture each time
    const auto fraction = [&] { return static_cast<float>(random() % 10000) / 10000; };
    for (int star = 0; star < stars; ++star) {
        const float sign = star % 2 == 0 ? 1 : -1;
        const float radius = star < 2 ? 0 : 0.1F + (0.45F * fraction());
        const float angle = 2 * std::numbers::pi_v<float> * fraction();
        const float speed = star < 2 ? 0 : 1 / std::sqrt(radius);
        positions.push_back({(sign * 1.1F) + (radius * std::cos(angle)), radius * std::sin(angle), 0,
                             star < 2 ? 1 : 0.1F / stars});
        velocities.push_back(
            {(sign * -0.3F) - (speed * std::sin(angle)), (sign * 0.38F) + (speed * std::cos(angle)), 0, 0});
    }
}

/// Sets OpenGL up to draw the bound buffer's stars into a picture.
void prepare_drawing() {
    const GLuint program = glCreateProgram();
    for (const auto& [kind, text] : {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, vertex_shader},
                                     {GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(kind);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);

    GLuint name = 0;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glViewport(0, 0, side, side);
    glClearColor(0, 0, 0, 1);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glPointSize(2);
}

} // namespace

int main(int argc, char** argv) try {
    const char* file = argc > 1 ? argv[1] : "nbody.png";
    const int steps = argc > 2 ? std::stoi(argv[2]) : 500;
    std::vector<float4> start;
    std::vector<float4> speeds;
    make_discs(start, speeds);
    const std::map<std::string, InteropPath> paths{{"imported", InteropPath::imported},
                                                   {"copied", InteropPath::copied},
                                                   {"shared", InteropPath::shared},
                                                   {"staged", InteropPath::staged}};

    open_headless_gl();
    const Context context = gl::context_from_current(argc > 3 ? paths.at(argv[3]) : InteropPath::automatic);
    const auto pq = ProQue::builder().context(context).src(source).dims(stars).build();
    const auto position = gl::create_buffer<float4>(pq.queue(), stars);
    Chain().then(position.gl_acquire()).then(position.write(start)).then(position.gl_release()).enq();
    glBindBuffer(GL_ARRAY_BUFFER, gl::name_of(position));
    prepare_drawing();

    const auto velocity = Buffer<float4>::from_slice(pq.queue(), speeds);
    constexpr float dt = 0.006F;
    Chain frame;
    frame.then(position.cmd().gl_acquire())
        .then(pq.kernel_builder("pull").args(position, velocity, stars, dt).build().cmd())
        .then(pq.kernel_builder("move").args(position, velocity, dt).build().cmd())
        .then(position.cmd().gl_release());

    const auto began = std::chrono::steady_clock::now();
    for (int step = 0; step < steps; ++step) {
        frame.enq();
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, stars);
    }
    std::vector<uchar> pixels(std::size_t{4} * side * side);
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
    save_png(file, pixels, side);
    std::cout << "wrote " << file << " after " << steps << " steps, at "
              << std::lround(steps / seconds.count()) << " frames a second, on the "
              << position.interop_path() << " path\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
