#pragma once

#include <oclpp/oclpp.hpp>

namespace oclpp::test {

/// A context, a queue, a program, a buffer and a kernel.
struct SomeWork {
    ProQue pq = ProQue::builder()
                    .src("kernel void add(global int* data, int n) { data[get_global_id(0)] += n; }")
                    .dims(64)
                    .build();
    Buffer<int> data = pq.create_buffer<int>();
    Kernel add = pq.kernel_builder("add").arg(data).arg(1).build();

    /// Uses them, and the library's threads. Says whether the result is right.
    [[nodiscard]] bool run() const {
        const int before = data.read_vec()[63];
        add.enq();
        return data.read_vec_async().then([](std::vector<int> values) { return values[63]; }).get() ==
               before + 1;
    }
};

} // namespace oclpp::test
