// A program with a bug in its second launch, for checks_test.py. With an argument it leaks too.
#include <oclpp/oclpp.hpp>

#include <iostream>

using namespace oclpp;

namespace {

struct Weights {
    float own;
    int shift;
};

/// It is older than the library's hook for the end of the process, and is no leak.
Buffer<float> kept_until_exit;

} // namespace

int main(int argc, char** /*argv*/) try {
    const Queue queue = Queue::builder().context(Context::builder().build()).build();
    const Program program = Program::builder()
                                .define("NOTE", "'$'")
                                .option("-DSCALE=2 -cl-mad-enable")
                                .src(R"(
        typedef struct { float own; int shift; } Weights;
        kernel void mix_in(global float* y, global const float2* x, Weights w, float3 v, ulong big, local int* room,
                           read_only image2d_t picture, sampler_t how) {
            const int i = get_global_id(0);
            room[get_local_id(0)] = i + NOTE - '$';
            y[i + w.shift] = SCALE * w.own * x[room[get_local_id(0)]].y + v.z + (big & 3) + read_imagei(picture, how, (int2)(i, 1)).z;
        })")
                                .build(queue.context());
    const Kernel mix_in = Kernel::builder().program(program).name("mix_in").queue(queue).build();
    const auto y = kept_until_exit = Buffer<float>::from_slice(queue, std::vector<float>(6));
    const auto x = Buffer<float2>::from_slice(
        queue, std::vector<float2>{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}, {0, 6}});
    const auto picture = Image<Rgba32Sint>::builder().queue(queue).dims({3, 2}).build();
    picture.fill({1, 2, 30, 4}).enq();
    const Sampler how = Sampler::builder().context(queue.context()).addressing(Addressing::clamp).build();
    for (const int shift : {0, 1, 0}) {
        mix_in.cmd()
            .args(y, x, Weights{0.1F, shift}, float3{0, 0, 1e-3F}, ~ulong{0}, Local<int>(2), picture, how)
            .groups(2)
            .local_work_size(2)
            .global_work_offset(2)
            .enq();
        for (const float number : shift == 1 ? y.read_vec() : std::vector<float>()) {
            std::cout << number << '\n';
        }
    }
    queue.finish();
    for (int round = 0; argc > 1 && round < 3; ++round) {
        [[maybe_unused]] static const Buffer<int>* volatile leaked = nullptr;
        leaked = new Buffer<int>(Buffer<int>::builder().context(queue.context()).len(5).build());
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
