// The quick start again, with each object made by hand.
#include <oclpp/oclpp.hpp>

#include <iostream>

using namespace oclpp;

int main() {
    const Device device = Device::select();
    const Context context = Context::builder().device(device).build();
    const Queue queue = Queue::builder().context(context).profiling().build();
    const Program program = Program::builder()
                                .src("kernel void add(global T* y, T a) { y[get_global_id(0)] += a; }")
                                .define("T", "float")
                                .build(context);
    const auto y = Buffer<float>::builder().context(context).len(1 << 20).fill_val(0.0F).build();
    const Kernel add = Kernel::builder().program(program).name("add").build();

    const Event done;
    add.cmd().args(y, 10.0F).for_each(y.len()).queue(queue).enew(done).enq();
    std::vector<float> one(1);
    y.read(one).offset(200007).queue(queue).enq();

    std::cout << add << " on " << device << " took " << done.duration().count() << " ns\n";
    std::cout << "y[200007] = " << one[0] << '\n';
}
