// The radix sort, for keys of any type.

#include "algorithms/call.hpp"
#include "sort_cpu.cl.hpp"
#include "sort_few.cl.hpp"
#include "sort_gpu.cl.hpp"
#include "sort_nvidia.cl.hpp"

namespace oclpp::detail {
namespace {

using kernels::tiles_in;
using kernels::Tuning;

constexpr std::size_t digits = 256;
constexpr std::size_t sort_cpu_tile_len = 65536;
constexpr std::size_t wide_sweep_items = 20;
constexpr std::size_t counting_groups_per_unit = 16;
/// A post has 30 bits for a count, and the filling of the last tile counts too.
constexpr std::size_t most_keys_to_sweep = (std::size_t{1} << 30U) - 8192;
/// Comparing each key with each other one is the faster way up to so many comparisons for a compute unit.
constexpr std::size_t most_comparisons = std::size_t{1} << 19U;
constexpr std::size_t ranked_by_group = 32;

/// See sort_digit.h.
ulong2 flips_for(const ElementType& key, kernels::Order order) {
    const ulong sign = is_floating(key) || is_signed_integer(key) ? ulong{1} << ((8 * key.size) - 1) : 0;
    const ulong reversal = order == kernels::Order::descending ? ~ulong{0} : 0;
    return {sign ^ reversal, (is_floating(key) ? ~ulong{0} : sign) ^ reversal};
}

/// What can count `len` keys.
ElementType place_type(std::size_t len) {
    return len <= UINT32_MAX ? element_type<uint>() : element_type<ulong>();
}

/// The steps of one sort. Each pass moves the data from one side to the other, and the last to side 0.
class SortPlan {
public:
    SortPlan(KeptKernels& kept, const Column& keys, const Column& values, kernels::Order order, Site site)
        : kept_(kept), site_(site), n_(keys.len), flips_(flips_for(keys.type, order)),
          keys_{keys, temporary(kept, keys.type, n_, site)},
          // An empty buffer is a null pointer.
          values_{values.memory ? values : temporary(kept, values.type, 0, site),
                  temporary(kept, values.type, values.len, site)} {}

    Chain steps() && {
        const bool are_few =
            kept_.tuning != Tuning::cpu && n_ != 0 && n_ <= kept_.compute_units * most_comparisons / n_;
        if (const Variant* const few = are_few ? &variant(true) : nullptr;
            few != nullptr && few->tuning != Tuning::cpu) {
            chain_.then(few->in_groups(1, tiles_in(n_, kernels::gpu_group)).args(sides(2), n_));
            return std::move(chain_).then(
                few->in_groups(0, tiles_in(n_, ranked_by_group)).args(sides(1), n_, flips_));
        }
        const Variant& radix = variant(false);
        const auto passes = static_cast<uint>(keys_[0].type.size);
        start(passes);
        sweeps(radix.tuning) ? add_sweeps(radix, passes) : add_passes(radix, passes);
        return std::move(chain_);
    }

private:
    [[nodiscard]] bool sweeps(Tuning tuning) const {
        return tuning == Tuning::nvidia && n_ <= most_keys_to_sweep;
    }

    [[nodiscard]] std::size_t tile_len(Tuning tuning) const {
        if (tuning == Tuning::cpu) {
            return kernels::cuts_loops_short(kept_.device) ? kernels::short_stretch : sort_cpu_tile_len;
        }
        // A tile fills most of the local memory that there is.
        const bool is_wide = std::max(keys_[0].type.size, values_[0].type.size) == 8;
        const std::size_t wide_sweep = kept_.device.traits().takes_ptx ? wide_sweep_items : 12;
        if (sweeps(tuning)) {
            return kernels::gpu_group * (is_wide ? wide_sweep : 24);
        }
        return kernels::gpu_group * (is_wide ? 8 : 16);
    }

    const Variant& variant(bool for_few) {
        const std::array types{bits_type_of(keys_[0].type), bits_type_of(values_[0].type), place_type(n_)};
        const auto describe = [&](Tuning tuning) -> VariantSource {
            ProgramBuilder program = Program::builder()
                                         .define("Key", types[0].name())
                                         .define("Value", types[1].name())
                                         .define("Place", types[2].name());
            const auto len = static_cast<int>(tile_len(tuning));
            if (tuning == Tuning::cpu) {
                return {program.define("TILE_LEN", len).src(embedded::sort_cpu_cl),
                        {"sort_count", "sort_move"}};
            }
            if (for_few) {
                return {program.src(embedded::sort_few_cl), {"sort_by_ranks", "sort_copy"}};
            }
            program.define("ITEMS", len / int{kernels::gpu_group})
                .define("PTX", kept_.device.traits().takes_ptx);
            return {program.src(sweeps(tuning) ? embedded::sort_nvidia_cl : embedded::sort_gpu_cl),
                    {"sort_count", "sort_move"}};
        };
        return kept_.get({'r', static_cast<char>(for_few), static_cast<char>(sweeps(kept_.tuning)),
                          static_cast<char>(types[0].size), static_cast<char>(types[1].size),
                          static_cast<char>(types[2].size)},
                         describe, site_);
    }

    /// An odd number of passes starts from side 1.
    void start(uint passes) {
        for (const std::array<Column, 2>* const both : {&keys_, &values_}) {
            if (const auto& [own, other] = *both; passes % 2 != 0 && own.len != 0) {
                chain_.then(Buffer(own.memory).set_default_queue(kept_.queue, site_).copy(other.memory));
            }
        }
    }

    /// The first arguments of a kernel that moves the data, when `left` passes are left.
    [[nodiscard]] ArgSet sides(uint left) const {
        ArgSet set;
        for (const uint side : {1 - (left % 2), left % 2}) {
            set.bind(unchecked(keys_.at(side).memory)).bind(unchecked(values_.at(side).memory));
        }
        return set;
    }

    /// See sort_nvidia.cl for the rows of `shared`.
    void add_sweeps(const Variant& radix, uint passes) {
        const std::size_t tiles = tiles_in(n_, tile_len(radix.tuning));
        const std::size_t cleared = (passes + 1 + tiles) * digits;
        const Buffer<uint> shared = kept_.scratch.get<uint>(cleared + (tiles * digits), site_);
        chain_.then(shared.fill(0).len(cleared))
            .then(radix.in_groups(0, std::min(tiles, kept_.compute_units * counting_groups_per_unit))
                      .args(shared, unchecked(keys_.at(passes % 2).memory), n_, flips_));
        for (uint pass = 0; pass < passes; ++pass) {
            chain_.then(radix.in_groups(1, tiles).args(sides(passes - pass), n_, flips_, pass, shared));
        }
    }

    void add_passes(const Variant& radix, uint passes) {
        const std::size_t tiles = tiles_in(n_, tile_len(radix.tuning));
        const Column counts = temporary(kept_, place_type(n_), tiles * digits, site_);
        const Chain scan =
            scan_steps(kept_, counts, Term::each(counts.memory, counts.type, site_), {}, true, site_);
        for (uint pass = 0; pass < passes; ++pass) {
            const Column& keys = keys_.at((passes - pass) % 2);
            chain_
                .then(radix.in_groups(0, tiles).args(unchecked(counts.memory), unchecked(keys.memory), n_,
                                                     flips_, pass))
                .then(scan)
                .then(radix.in_groups(1, tiles).args(sides(passes - pass), n_, flips_, pass,
                                                     unchecked(counts.memory)));
        }
    }

    KeptKernels& kept_;
    Site site_;
    std::size_t n_;
    ulong2 flips_;
    std::array<Column, 2> keys_;
    std::array<Column, 2> values_;
    Chain chain_;
};

} // namespace

Chain sort_steps(KeptKernels& kept, const Column& keys, const Column& values, kernels::Order order,
                 Site site) {
    return SortPlan(kept, keys, values, order, site).steps();
}

Chain UntypedAlgorithms::sort(const Column& keys, kernels::Order order, Site site) const {
    kernels::ArgumentChecks("sort", site).exists({"its output", keys.memory, keys.len});
    return sort_steps(*kernels_, keys, Buffer<uint>(), order, site);
}

Chain UntypedAlgorithms::argsort(const Column& indices, const Term& keys, kernels::Order order,
                                 Site site) const {
    const AlgorithmCall call(*kernels_, "argsort", {&keys}, site);
    call.writes_in_step(indices, "indices");
    const std::size_t bits = (8 * indices.type.size) - (is_signed_integer(indices.type) ? 1 : 0);
    if (bits < 64 && indices.len > std::size_t{1} << bits) {
        call.check.refuse("has ", indices.len, " positions, which the type ", indices.type.name(),
                          " cannot hold");
    }
    const ElementType place = place_type(indices.len);
    const bool is_direct = indices.type.size == place.size;
    const Column sorted = temporary(*kernels_, keys.type(), indices.len, site);
    const Column places =
        is_direct ? Column(indices.memory, place) : temporary(*kernels_, place, indices.len, site);
    Chain steps = assign(sorted, keys, site)
                      .then(assign(places, Term::apply("$i", place, {}), site))
                      .then(sort_steps(*kernels_, sorted, places, order, site));
    if (!is_direct) {
        steps.then(assign(indices, Term::cast(indices.type, Term::each(places.memory, place, site)), site));
    }
    return steps;
}

} // namespace oclpp::detail
