#pragma once

#include <oclpp/offload.hpp>

/// y = a * x + y, for any element type. Each type that a program uses becomes an instance of the kernel.
template <class T>
void axpy(const oclpp::Queue& queue, const oclpp::Buffer<T>& y, const oclpp::Buffer<T>& x, T a) {
    constexpr std::size_t tile = 16;
    const auto kernel = oclpp::offload::kernel<"axpy", T, oclpp::offload::constant<tile>>(queue);
    kernel.cmd().args(y, x, a, y.len()).for_each((y.len() + tile - 1) / tile).enq();
}
