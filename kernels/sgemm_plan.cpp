#include "sgemm_plan.hpp"

#include "launch.hpp"

#include <cmath>

namespace oclpp::kernels {
namespace {

/// Each fills a group of 256 work-items, and at most 32 KiB of local memory. They go from large to small.
constexpr std::array<GemmTile, 15> gemm_tiles{{{128, 128, 8, 8, 8},
                                               {128, 64, 8, 8, 16},
                                               {64, 128, 4, 8, 16},
                                               {64, 64, 8, 4, 16},
                                               {32, 128, 8, 4, 16},
                                               {64, 32, 4, 4, 32},
                                               {32, 32, 4, 4, 32},
                                               {16, 64, 4, 4, 32},
                                               {64, 16, 4, 4, 32},
                                               {4, 256, 4, 4, 8},
                                               {256, 4, 4, 4, 8},
                                               {16, 16, 4, 4, 64},
                                               {4, 32, 4, 4, 64},
                                               {32, 4, 4, 4, 64},
                                               {4, 4, 4, 4, 256}}};

/// Microseconds. They were fitted to the times of all tiles and splits for 170 shapes on an H100 and an H200.
namespace cost {
// What keeps a compute unit busy.
constexpr float multiplication = 3e-6F;
constexpr float local_read = 4.4e-6F;
constexpr float fetched_float = 3.3e-5F;
constexpr float sum_of_an_item = 1.7e-3F;
// What groups that run together wait for together.
constexpr float slice = 0.24F;
constexpr float start_and_end = 2;
// The device's memory, for each compute unit.
constexpr float float_in_memory = 1.7e-4F;
// Adding the parts.
constexpr float second_launch = 4.3F;
constexpr float float_of_a_part = 1.3e-4F;
} // namespace cost

/// For how many lines a tile pays that fetches `side` of a factor's `lines`.
float lines_to_pay(Fetch fetch, float side, float lines) {
    switch (fetch) {
    // A few neighbours cost as much as 16.
    case Fetch::neighbouring_lines: return std::max(side, std::min(lines, 16.0F));
    case Fetch::one_term: return 2 * side;
    default: return side;
    }
}

/// The time of a product with one tile, as a function of how its terms are split.
class Estimate {
public:
    Estimate(const Product& product, Fetch of_a, Fetch of_b, const GemmTile& tile, float compute_units)
        : units_(compute_units) {
        const auto [m, n, k] = floats(product.m, product.n, product.k);
        const auto [height, width, rows, columns, depth] =
            floats(tile.height, tile.width, tile.rows, tile.columns, tile.depth);
        tiles = rounded_up(m / height) * rounded_up(n / width);
        slices = std::max(1.0F, rounded_up(k / depth));
        const float fetched_lines = lines_to_pay(of_a, height, m) + lines_to_pay(of_b, width, n);
        busy_for_slice_ =
            depth *
            ((height * width * (cost::multiplication + (cost::local_read * ((1 / rows) + (1 / columns))))) +
             (fetched_lines * cost::fetched_float));
        busy_for_group_ = rows * columns * cost::sum_of_an_item;
        // The registers decide how many groups a compute unit runs at once.
        at_once_ = 2 + (rows * columns <= 32 ? 1.0F : 0.0F) + (rows * columns <= 16 ? 1.0F : 0.0F);
        // Short slices waste a part of each access.
        memory_ = (((m + n) * k * (1 + (1 / depth))) + (m * n)) * cost::float_in_memory / units_;
        for_part_ = m * n * cost::float_of_a_part / units_;
    }

    [[nodiscard]] float time(float wanted_parts) const {
        const float each = rounded_up(slices / wanted_parts);
        const float parts = rounded_up(slices / each);
        const float groups = rounded_up(tiles * parts / units_);
        const float work = (groups * ((each * busy_for_slice_) + busy_for_group_)) +
                           (rounded_up(groups / at_once_) * ((each * cost::slice) + cost::start_and_end));
        // Work and memory overlap, but not fully.
        return std::sqrt((work * work) + (memory_ * memory_)) +
               (parts > 1 ? cost::second_launch + (parts * for_part_) : 0);
    }

    /// No split takes less.
    [[nodiscard]] float least_time() const {
        return std::max(memory_, tiles * slices * busy_for_slice_ / units_);
    }

    float tiles;
    float slices;

private:
    template <class... Numbers>
    static std::array<float, sizeof...(Numbers)> floats(Numbers... numbers) {
        return {static_cast<float>(numbers)...};
    }
    /// std::ceil would be a call.
    static float rounded_up(float value) {
        const auto whole = static_cast<float>(static_cast<std::int64_t>(value));
        return whole < value ? whole + 1 : whole;
    }

    float units_;
    float busy_for_slice_;
    float busy_for_group_;
    float at_once_;
    float memory_;
    float for_part_;
};

} // namespace

GemmPlan plan_gemm(const Product& product, Fetch of_a, Fetch of_b, std::size_t compute_units) {
    const auto units = static_cast<float>(compute_units);
    const GemmTile* best_tile = &gemm_tiles.back();
    float best_parts = 1;
    float best_time = std::numeric_limits<float>::infinity();
    for (const GemmTile& tile :
         std::span(gemm_tiles).first(product.m != 0 && product.n != 0 ? gemm_tiles.size() : 0)) {
        const Estimate estimate(product, of_a, of_b, tile, units);
        // A split either gives each compute unit some groups, or evens out the last ones of many.
        const float to_fill = units / estimate.tiles;
        for (const float wanted : {1.0F, 2.0F, 3.0F, 4.0F, to_fill, 2 * to_fill, 3 * to_fill, 4 * to_fill}) {
            const auto parts = static_cast<float>(static_cast<int>(wanted));
            if (estimate.least_time() >= best_time ||
                (wanted > 1 && best_time < cost::start_and_end + cost::second_launch)) {
                break;
            }
            if (const float time =
                    parts >= 1 && (parts == 1 || to_fill > 0.1F) ? estimate.time(parts) : best_time;
                time < best_time) {
                best_tile = &tile;
                best_parts = parts;
                best_time = time;
            }
        }
    }
    const std::size_t slices =
        std::max<std::size_t>(1, tiles_in(product.k, static_cast<std::size_t>(best_tile->depth)));
    const std::size_t each = tiles_in(slices, static_cast<std::size_t>(best_parts));
    return {*best_tile, tiles_in(slices, each), each};
}

} // namespace oclpp::kernels
