#pragma once

#include <oclpp/kernels/sgemm.hpp>

namespace oclpp::kernels {

/// The macros of that name in sgemm_gpu.cl.
struct GemmTile {
    int height;
    int width;
    int rows;
    int columns;
    int depth;
};

/// How a GPU divides a product.
struct GemmPlan {
    GemmTile tile;
    /// How many groups share the terms of a tile, and the most slices that one has.
    std::size_t parts;
    std::size_t part_slices;
};

/// What one access to a factor can fetch, which depends on how that is stored. A line is a row of A or a
/// column of B.
enum class Fetch : std::uint8_t { neighbouring_lines, four_terms, one_term };

/// The plan with the least estimated time.
GemmPlan plan_gemm(const Product& product, Fetch of_a, Fetch of_b, std::size_t compute_units);

} // namespace oclpp::kernels
