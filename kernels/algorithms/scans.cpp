// The algorithms in which the order of the elements matters.

#include "algorithms/call.hpp"
#include "scan_cpu.cl.hpp"
#include "scan_gpu.cl.hpp"

namespace oclpp::detail {
namespace {

using kernels::Tuning;

constexpr std::size_t scan_cpu_tile_len = 16384;
/// How many packs of 16 bytes a work-item has.
constexpr std::size_t scan_gpu_packs = 7;
constexpr std::size_t scan_window = 128;
/// The words from one tile's post to the next. Groups that post close together hold each other up.
constexpr std::size_t post_pitch = 4;

/// copy_if scans a 1 for each value that it keeps. An element's result has the count so far, above a bit for
/// whether it is kept.
constexpr std::string_view compaction = R"(
#define OUTPUT_PARAMETERS global KEPT* out, global ulong* total
#define OUTPUT_ARGUMENTS out, total
#define SCANNED(carry, before, sum) (2 * (carry + sum) + (sum - before))
#define KEEP(i, result, value) { const T own = (result); if (own % 2 != 0) out[own / 2 - 1] = (value); if ((i) == n - 1) *total = own / 2; }
#define OUTPUT(i, result) KEEP(i, result, SECOND_INPUT(i))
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
    /// `defines` has the macros of an output that is not plain.
    Tiles(AlgorithmCall& call, std::size_t len, const Combination& how, std::string defines)
        : call_(call), len_(len) {
        if (how.function) {
            defines += define_line("COMBINE(a, b)", function_name(call.input.add(how.function)) + "(a, b)") +
                       define_line("IDENTITY", exact_literal(*how.identity.node));
        }
        variant_ = &call.kept.get((call.input.key += 't') += defines,
                                  [&](Tuning tuning) { return source(tuning, defines); }, call.site);
        const std::size_t gpu_tile_len = scan_gpu_packs * kernels::gpu_group * 16 / call.input.type().size;
        count_ = kernels::tiles_in(len, variant_->tuning == Tuning::cpu ? scan_cpu_tile_len : gpu_tile_len);
        call.check.can_loop(count_, "tiles", call.kept.device);
    }

    /// Gives each tile's sum. With no elements there is one, the identity.
    [[nodiscard]] PendingValue sums() const {
        const Column sums =
            temporary(call_.kept, call_.input.type(), std::max<std::size_t>(count_, 1), call_.site);
        return {Chain().then(
                    variant_->in_groups(1, sums.len).args(unchecked(sums.memory), call_.arguments(), len_)),
                sums.memory};
    }

    [[nodiscard]] Chain scan(const ArgSet& output, bool is_exclusive) const {
        PendingValue shared;
        const bool looks_back = count_ > 1 && variant_->tuning == Tuning::nvidia;
        if (looks_back && count_ < KeptKernels::board_words / post_pitch) {
            shared.memory = call_.kept.clean_board(call_.site).as<std::byte>();
        } else if (looks_back) {
            const auto board = call_.kept.scratch.get<ulong>((1 + count_) * post_pitch, call_.site);
            shared = {Chain().then(board.fill(0)), board.as<std::byte>()};
        } else if (count_ > 1) {
            shared = sums();
            shared.steps.then(variant_->in_groups(2, 1).args(unchecked(shared.memory), count_));
        }
        ArgSet arguments = ArgSet(output).bind(call_.arguments()).bind(len_);
        shared.memory ? arguments.bind(unchecked(shared.memory)) : arguments.bind(nullptr);
        return std::move(shared.steps)
            .then(variant_->in_groups(0, count_).args(arguments, is_exclusive ? 1U : 0U));
    }

private:
    [[nodiscard]] VariantSource source(Tuning tuning, const std::string& defines) const {
        if (tuning == Tuning::cpu) {
            return {
                call_.program(defines + define_line("TILE_LEN", scan_cpu_tile_len), embedded::scan_cpu_cl),
                {"scan_tiles", "sum_tiles", "find_carries"}};
        }
        const bool looks_back = tuning == Tuning::nvidia;
        return {call_.program(defines + define_line("GROUP", kernels::gpu_group) +
                                  define_line("PACKS", scan_gpu_packs) + define_line("WINDOW", scan_window) +
                                  define_line("POST_PITCH", post_pitch) +
                                  define_line("BOARD_WORDS", KeptKernels::board_words) +
                                  define_line("LOOKS_BACK", looks_back ? 1 : 0) +
                                  define_line("PTX", call_.kept.device.traits().takes_ptx ? 1 : 0),
                              embedded::scan_gpu_cl),
                {"scan_tiles", "sum_tiles", looks_back ? "" : "find_carries"}};
    }

    const AlgorithmCall& call_;
    std::size_t len_;
    const Variant* variant_;
    std::size_t count_;
};

} // namespace

Chain scan_steps(KeptKernels& kept, const Column& y, const Term& value, const Combination& how,
                 bool is_exclusive, Site site) {
    // Signed overflow is undefined, and unsigned addition gives the same bits.
    const Term element =
        !how.function && is_signed_integer(y.type) ? Term::cast(bits_type_of(y.type), value) : value;
    AlgorithmCall call(kept, is_exclusive ? "exclusive_scan" : "inclusive_scan", {&element}, site);
    call.writes_in_step(y, "y");
    return call.steps(Tiles(call, y.len, how, "").scan(ArgSet().bind(unchecked(y.memory)), is_exclusive));
}

Chain UntypedAlgorithms::scan(const Column& y, const Term& value, const Combination& how, bool is_exclusive,
                              Site site) const {
    return scan_steps(*kernels_, y, value, how, is_exclusive, site);
}

// NOLINTNEXTLINE(misc-no-recursion): each level has thousands of times fewer elements
PendingValue UntypedAlgorithms::reduce(const Term& value, const Combination& how, Site site) const {
    AlgorithmCall call(*kernels_, "reduce", {&value}, site);
    PendingValue sums = Tiles(call, call.len(), how, "").sums();
    if (sums.memory.len() > value.type().size) {
        const PendingValue rest = reduce(Term::each(sums.memory, value.type(), site), how, site);
        sums = {std::move(sums.steps).then(rest.steps), rest.memory};
    }
    return {call.steps(std::move(sums.steps)), sums.memory};
}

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
    const Tiles tiles(call, len, {}, define_line("KEPT", out.type.name()) + std::string(compaction));
    return {call.steps(len == 0 ? Chain().then(total.fill(0))
                                : tiles.scan(ArgSet().bind(unchecked(out.memory)).bind(total), false)),
            total.as<std::byte>()};
}

} // namespace oclpp::detail
