#include "statistics.hpp"

#include "blas.hpp"

using namespace oclpp;

void square_errors(const Queue& queue, const Buffer<float>& guesses, const Buffer<float>& truth) {
    axpy(queue, guesses, truth, -1.0F);
    offload::kernel<"square_all", float>(queue).cmd().args(guesses).for_each(guesses.len()).enq();
}
