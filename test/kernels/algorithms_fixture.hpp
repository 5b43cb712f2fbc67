#pragma once

#include "fixture.hpp"

#include <oclpp/kernels/algorithms.hpp>

namespace oclpp::test {

struct OnAlgorithms : OnKernels {
    kernels::Algorithms algo{queue};

    /// Runs `body` with an Algorithms of each tuning that the device has.
    template <class Body>
    void for_algorithms(Body body) const {
        for_tunings({Tuning::cpu, Tuning::gpu, Tuning::nvidia},
                    [&](Tuning tuning) { body(kernels::Algorithms(queue, tuning)); });
    }

    /// None, one, a part of a tile, and several tiles of any tuning with a rest.
    [[nodiscard]] Sizes lengths() const { return cases({0, 1, 1009, 7193}, {100003}); }

    template <class T>
    [[nodiscard]] std::vector<T> values_of(const kernels::Expr<T>& expression, std::size_t len) const {
        const auto y = Buffer<T>::with_capacity(queue, len);
        algo.assign(y, expression).enq();
        return y.read_vec();
    }
};

} // namespace oclpp::test
