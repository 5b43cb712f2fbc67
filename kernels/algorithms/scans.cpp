// The algorithms in which the order of the elements matters. They run the kernels of Scan.

#include "algorithms/call.hpp"
#include "shapes.hpp"

namespace oclpp::detail {
namespace {

using kernels::Tuning;

/// copy_if scans a 1 for each value that it keeps. An element's result has the count so far, above a bit for
/// whether it is kept.
constexpr std::string_view compaction = R"(
#define OUTPUT_PARAMETERS global KEPT* out, global ulong* total
#define OUTPUT_ARGUMENTS out, total
#define SCANNED(carry, before, sum) (2 * (carry + sum) + (sum - before))
#define OUTPUT(i, result) { const T own = (result); if (own % 2 != 0) out[own / 2 - 1] = SECOND_INPUT(i); if ((i) == n - 1) *total = own / 2; }
)";

/// A host value as a literal with the same bits.
std::string exact_literal(const TermNode& value) {
    ulong bits = 0;
    std::memcpy(&bits, value.text.data(), value.text.size());
    bits >>= std::endian::native == std::endian::big ? 64 - (8 * value.text.size()) : 0;
    return "as_" + value.type.name() + "((" + bits_type_of(value.type).name() + ')' + std::to_string(bits) +
           "UL)";
}

/// The kernels of a scan for one call, and the tiles that they cut its elements into.
class Tiles {
public:
    /// `output` has the macros of an output that is not plain.
    Tiles(AlgorithmKernels& kernels, AlgorithmCall& call, std::size_t len, const Combination& how,
          std::string output, Site site)
        : type_(call.input.steps[call.input.roots.front()].node->type), len_(len) {
        std::string defines = std::move(output);
        if (how.function) {
            defines += define_line("COMBINE(a, b)", function_name(call.input.add(how.function)) + "(a, b)") +
                       define_line("IDENTITY", exact_literal(*how.identity.node));
        }
        // Look-back combines in an order that differs from run to run.
        const bool needs_order = how.function || is_floating(type_);
        const Tuning preferred =
            kernels.tuning == Tuning::nvidia && needs_order ? Tuning::gpu : kernels.tuning;
        built_ = &kernels.get(
            call.input.key + 't' + defines, call.input, preferred,
            [&](Tuning tuning) { return variant(tuning, defines, kernels.queue.device()); }, site);
        input_ = call.arguments();
    }

    [[nodiscard]] bool looks_back() const { return built_->tuning == Tuning::nvidia; }
    [[nodiscard]] std::size_t count() const {
        return kernels::tiles_in(len_, kernels::scan_tile_len(built_->tuning, type_.size));
    }
    [[nodiscard]] const ElementType& type() const { return type_; }

    /// Gives each tile's sum. With no elements there is one, the identity.
    [[nodiscard]] KernelCmd sum_into(const Column& sums) const {
        return kernels::in_groups(built_->first, sums.len, built_->tuning)
            .args(unchecked(sums.memory), input_, len_);
    }
    /// `helper` is the carries, or the board for looking back.
    template <class Helper>
    [[nodiscard]] KernelCmd scan(const ArgSet& output, const Helper& helper, bool is_exclusive) const {
        return kernels::in_groups(looks_back() ? built_->first : built_->second, count(), built_->tuning)
            .args(output, input_, len_, helper, is_exclusive ? 1U : 0U);
    }

private:
    static KernelVariant variant(Tuning tuning, const std::string& defines, const Device& device) {
        using namespace kernels;
        if (tuning == Tuning::cpu) {
            return {KernelVariant::scan_cpu, defines + define_line("TILE_LEN", scan_cpu_tile_len)};
        }
        const std::string common = defines + define_line("GROUP", gpu_group);
        if (tuning == Tuning::gpu) {
            return {KernelVariant::scan_gpu, common + define_line("ROWS", gpu_packs)};
        }
        return {KernelVariant::scan_nvidia, common + define_line("PACKS", nvidia_packs) +
                                                define_line("POST_PITCH", post_pitch) +
                                                define_line("PTX", device.traits().takes_ptx ? 1 : 0)};
    }

    ElementType type_;
    std::size_t len_;
    const BuiltVariant* built_;
    ArgSet input_;
};

// NOLINTBEGIN(misc-no-recursion): each level has thousands of times fewer elements
Chain scan_steps(const UntypedAlgorithms& algorithms, AlgorithmKernels& kernels, const Tiles& tiles,
                 const ArgSet& output, const Combination& how, bool is_exclusive, Site site) {
    if (tiles.looks_back()) {
        const Buffer<ulong> board =
            kernels.scratch.get<ulong>((1 + tiles.count()) * kernels::post_pitch, site);
        return Chain().then(board.fill(0)).then(tiles.scan(output, board, is_exclusive));
    }
    if (tiles.count() <= 1) {
        return Chain().then(tiles.scan(output, nullptr, is_exclusive));
    }
    const Column carries = kernels.temporary(tiles.type(), tiles.count(), site);
    return Chain()
        .then(tiles.sum_into(carries))
        .then(algorithms.scan(carries, Term::each(carries.memory, carries.type, site), how, true, site))
        .then(tiles.scan(output, unchecked(carries.memory), is_exclusive));
}

} // namespace

Chain UntypedAlgorithms::scan(const Column& y, const Term& value, const Combination& how, bool is_exclusive,
                              Site site) const {
    // Signed overflow is undefined, and unsigned addition gives the same bits.
    const Term element =
        !how.function && is_signed_integer(y.type) ? Term::cast(bits_type_of(y.type), value) : value;
    AlgorithmCall call(*kernels_, is_exclusive ? "exclusive_scan" : "inclusive_scan", {&element}, site);
    call.writes_in_step(y, "y");
    const Tiles tiles(*kernels_, call, y.len, how, "", site);
    return call.steps(
        scan_steps(*this, *kernels_, tiles, ArgSet().bind(unchecked(y.memory)), how, is_exclusive, site));
}

PendingValue UntypedAlgorithms::reduce(const Term& value, const Combination& how, Site site) const {
    AlgorithmCall call(*kernels_, "reduce", {&value}, site);
    const Tiles tiles(*kernels_, call, call.len(), how, "", site);
    const Column sums = kernels_->temporary(value.type(), std::max<std::size_t>(tiles.count(), 1), site);
    const Chain own = Chain().then(tiles.sum_into(sums));
    const PendingValue rest = sums.len == 1 ? PendingValue{{}, sums.memory}
                                            : reduce(Term::each(sums.memory, sums.type, site), how, site);
    return {call.steps(Chain(own).then(rest.steps)), rest.memory};
}
// NOLINTEND(misc-no-recursion)

PendingValue UntypedAlgorithms::copy_if(const Column& out, const Term& value, const Term& condition,
                                        Site site) const {
    const Term one =
        Term::cast(out.len <= INT32_MAX ? element_type<uint>() : element_type<ulong>(), condition);
    AlgorithmCall call(*kernels_, "copy_if", {&one, &value}, site);
    const std::size_t len = call.len();
    call.writes_anywhere(out, "out");
    if (out.len < len) {
        call.check.refuse("needs room for all ", len, " values, but out has the length ", out.len);
    }
    const Buffer<ulong> total = kernels_->scratch.get<ulong>(1, site);
    const Tiles tiles(*kernels_, call, len, {},
                      define_line("KEPT", out.type.name()) + std::string(compaction), site);
    const Chain own = len == 0
                          ? Chain().then(total.fill(0))
                          : scan_steps(*this, *kernels_, tiles,
                                       ArgSet().bind(unchecked(out.memory)).bind(total), {}, false, site);
    return {call.steps(own), total.as<std::byte>()};
}

} // namespace oclpp::detail
