#include <oclpp/kernels/sgemm.hpp>

#include "checks.hpp"
#include "kept_kernels.hpp"
#include "sgemm_cpu.cl.hpp"
#include "sgemm_gpu.cl.hpp"
#include "sgemm_plan.hpp"
#include "tunable.hpp"

namespace oclpp::kernels {
namespace {

using detail::KeptKernels;
using detail::Variant;

constexpr std::size_t llvmpipe_terms_per_launch = 2048;

/// A tile's sides are multiples of 6 and 16. Where loops are cut short it is one block, which takes up to 25
/// turns for each term. The depth decides how sums are rounded, and so is not tuned.
Tunable sgemm_cpu_kernel(const Device& device) {
    const ProgramBuilder program = Program::builder()
                                       .define("DEPTH", 256)
                                       .define("A_ALONG_K", 1)
                                       .define("B_ALONG_K", 0)
                                       .src(embedded::sgemm_cpu_cl);
    return cuts_loops_short(device)
               ? Tunable{program, "sgemm", {{"HEIGHT", {6}}, {"WIDTH", {16}}}}
               : Tunable{
                     program, "sgemm", {{"HEIGHT", {192, 48, 96, 132, 258}}, {"WIDTH", {128, 32, 64, 256}}}};
}

/// A matrix as it is stored.
struct Stored {
    /// Whether its rows are whole quads that start on 16 bytes.
    [[nodiscard]] bool has_quads() const {
        return (first | leading | row_len) % 4 == 0 && is_aligned(buffer);
    }

    [[nodiscard]] Fetch fetch() const {
        if (!along_k) {
            return Fetch::neighbouring_lines;
        }
        return has_quads() ? Fetch::four_terms : Fetch::one_term;
    }
    [[nodiscard]] std::size_t term_step() const { return along_k ? 1 : leading; }

    const Buffer<float>& buffer;
    std::size_t first;
    std::size_t leading;
    std::size_t row_len;
    /// For a factor: the terms of a sum are neighbours in memory.
    bool along_k;
};

std::size_t count_tiles(const Product& product, std::int64_t height, std::int64_t width) {
    return tiles_in(product.m, static_cast<std::size_t>(height)) *
           tiles_in(product.n, static_cast<std::size_t>(width));
}

/// One product, whose C is stored row after row.
struct Gemm {
    [[nodiscard]] Chain steps() const {
        const GemmPlan plan = kept.tuning == Tuning::cpu
                                  ? GemmPlan{}
                                  : plan_gemm(product, a.fetch(), b.fetch(), kept.compute_units);
        const Variant& kernels = variant(plan.tile);
        return kernels.tuning == Tuning::cpu ? on_cpu(kernels) : on_gpu(kernels, plan);
    }

    [[nodiscard]] const Variant& variant(const GemmTile& tile) const {
        const bool is_gpu = kept.tuning != Tuning::cpu;
        const bool a_aligned = is_gpu && a.has_quads();
        const bool b_spread = is_gpu && (!c.has_quads() || (!b.along_k && !b.has_quads()));
        const bool b_aligned = is_gpu && b.has_quads() && (b.along_k || !b_spread);
        const auto layout = std::bit_cast<std::array<char, 5>>(
            std::array{a.along_k, b.along_k, a_aligned, b_aligned, b_spread});
        const auto describe = [&](Tuning tuning) -> detail::VariantSource {
            if (tuning == Tuning::cpu) {
                detail::VariantSource source = sgemm_cpu_kernel(kept.device).source(kept.queue, site);
                source.program.define("A_ALONG_K", a.along_k).define("B_ALONG_K", b.along_k);
                return source;
            }
            ProgramBuilder program = Program::builder();
            program.define("HEIGHT", tile.height)
                .define("WIDTH", tile.width)
                .define("DEPTH", tile.depth)
                .define("A_ALONG_K", a.along_k)
                .define("B_ALONG_K", b.along_k);
            program.define("ROWS", tile.rows)
                .define("COLUMNS", tile.columns)
                .define("A_ALIGNED", a_aligned)
                .define("B_ALIGNED", b_aligned)
                .define("B_SPREAD", b_spread);
            if (tile.rows * tile.columns == 64 && kept.device.supports("cl_nv_compiler_options")) {
                program.define("LIMITS_REGISTERS").option("-cl-nv-maxrregcount=128");
            }
            return {program.src(embedded::sgemm_gpu_cl), {"sgemm", "add_parts", "dot_parts"}};
        };
        const auto sizes = std::bit_cast<std::array<char, sizeof tile>>(tile);
        return kept.get(std::string(layout.data(), layout.size()).append(sizes.data(), sizes.size()),
                        describe, site);
    }

    /// A launch of `sgemm` that writes `to`.
    template <class... More>
    [[nodiscard]] KernelCmd launch(const Variant& kernels, std::size_t groups, const Stored& to,
                                   const More&... more) const {
        return kernels.in_groups(0, groups).args(to.buffer, to.first, to.leading, a.buffer, a.first,
                                                 a.leading, b.buffer, b.first, b.leading, product.m,
                                                 product.n, more...);
    }

    [[nodiscard]] Chain on_cpu(const Variant& kernels) const {
        const std::size_t tiles = count_tiles(product, kernels.sizes["HEIGHT"], kernels.sizes["WIDTH"]);
        const std::size_t per_launch = cuts_loops_short(kept.device) ? llvmpipe_terms_per_launch : product.k;
        Chain chain;
        for (std::size_t first = 0;; first += per_launch) {
            const std::size_t end = std::min(first + per_launch, product.k);
            chain.then(launch(kernels, tiles, c, first, end, product.alpha, product.beta));
            if (end == product.k) {
                return chain;
            }
        }
    }

    [[nodiscard]] Chain on_gpu(const Variant& kernels, const GemmPlan& plan) const {
        const auto [m, n, k, alpha, beta] = product;
        const std::size_t groups = count_tiles(product, plan.tile.height, plan.tile.width) * plan.parts;
        if (plan.parts == 1) {
            return Chain().then(launch(kernels, groups, c, k, plan.part_slices, alpha, beta));
        }
        const std::size_t across = tiles_in(n, 4);
        const Buffer<float> parts = kept.scratch.get<float>(plan.parts * m * across * 4, site);
        // Work-items share a quad's parts until there are enough of them to fill the device.
        const std::size_t wanted = kept.compute_units * 4 * gpu_group / (m * across);
        const std::size_t lanes =
            std::bit_floor(std::clamp<std::size_t>(std::min(wanted, plan.parts / 4), 1, gpu_group));
        return Chain()
            .then(m * n == 1
                      ? kernels.in_groups(2, groups).args(parts.as<float4>(), a.buffer, a.first,
                                                          a.term_step(), b.buffer, b.first, b.term_step(), k)
                      : launch(kernels, groups, {parts, 0, across * 4, n, false}, k, plan.part_slices, 1.0F,
                               0.0F))
            .then(kernels.in_groups(1, tiles_in(m * across, gpu_group / lanes))
                      .args(c.buffer, c.first, c.leading, parts.as<float4>(), m, n, plan.parts, lanes, alpha,
                            beta));
    }

    KeptKernels& kept;
    Stored c;
    Stored a;
    Stored b;
    Product product;
    Site site;
};

} // namespace

TunerBuilder sgemm_tuner(const Buffer<uint>& words, Site site) {
    constexpr std::size_t side = 1024;
    const Queue& queue = words.default_queue();
    const auto c = Buffer<float>::builder().queue(queue).len(side * side).fill_val(0).build(site);
    return sgemm_cpu_kernel(queue.device())
        .tuner(queue)
        .launch([=, factors = words.as<float>()](const Kernel& kernel, const Choice& choice) {
            return in_groups(kernel, count_tiles({side, side, side}, choice["HEIGHT"], choice["WIDTH"]),
                             Tuning::cpu)
                .args(c, 0, side, factors, 0, side, factors, side * side, side, side, side, 0, side, 1.0F,
                      0.0F);
        });
}

Sgemm::Sgemm(const Queue& queue, Tuning tuning, Site site)
    : kept_(std::make_shared<KeptKernels>(queue, tuning, site)) {
    // Steps for an empty product build a kernel.
    const Buffer<float> none = kept_->scratch.get<float>(0, site);
    (void)(*this)(none, none, none, {}, site);
}

Chain Sgemm::operator()(const Matrix& c, const Matrix& a, const Matrix& b, const Product& product,
                        Site site) const {
    const ArgumentChecks check("sgemm", site);
    const auto stored = [&](std::string_view name, const Matrix& matrix, std::size_t rows,
                            std::size_t columns, bool along_k) {
        if (matrix.is_transposed_) {
            std::swap(rows, columns);
        }
        const std::size_t leading = matrix.leading_ != 0 ? matrix.leading_ : columns;
        if (matrix.leading_ == 0 && matrix.offset_ == 0) {
            check.is_matrix({name, matrix.buffer_}, rows, columns);
        } else {
            check.holds_matrix({name, matrix.buffer_}, rows, columns, leading, matrix.offset_);
        }
        // A factor that is a vector with no gaps is fetched best as one line.
        if (name != "c" && (along_k ? rows == 1 : leading == 1)) {
            return Stored{matrix.buffer_, matrix.offset_, 0, product.k, true};
        }
        return Stored{matrix.buffer_, matrix.offset_, leading, columns, along_k};
    };
    const auto [m, n, k, alpha, beta] = product;
    const Stored of_a = stored("a", a, m, k, !a.is_transposed_);
    const Stored of_b = stored("b", b, k, n, b.is_transposed_);
    const Stored of_c = stored("c", c, m, n, false);
    check.apart({"c", c.buffer_}, {"a", a.buffer_});
    check.apart({"c", c.buffer_}, {"b", b.buffer_});

    const std::size_t terms = alpha == 0 || m == 0 || n == 0 ? 0 : k;
    const float factor = terms == 0 ? 0 : alpha;
    // The transpose of C is the product of the transposes, the other way round.
    return c.is_transposed_ ? Gemm{*kept_, of_c, of_b, of_a, {n, m, terms, factor, beta}, site}.steps()
                            : Gemm{*kept_, of_c, of_a, of_b, {m, n, terms, factor, beta}, site}.steps();
}

} // namespace oclpp::kernels
