#include "sgemm_plan.hpp"

#include "launch.hpp"

namespace oclpp::kernels {

GemmPlan plan_gemm(const Product& product, std::size_t compute_units) {
    const GemmTile tile = product.m * product.n > 40000 ? GemmTile{128, 128, 8, 8, 8}
                          : product.m < 8               ? GemmTile{4, 64, 4, 4, 32}
                          : product.n < 8               ? GemmTile{4, 4, 4, 4, 256}
                                                        : GemmTile{32, 32, 4, 4, 32};
    const std::size_t slices =
        std::max<std::size_t>(1, tiles_in(product.k, static_cast<std::size_t>(tile.depth)));
    const std::size_t each = std::max<std::size_t>(4, tiles_in(slices, compute_units * 4));
    return product.m * product.n > 40000 ? GemmPlan{tile, 1, slices}
                                         : GemmPlan{tile, tiles_in(slices, each), each};
}

} // namespace oclpp::kernels
