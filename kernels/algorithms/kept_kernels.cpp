#include "algorithms/call.hpp"
#include "launch.hpp"

// The build makes these two of the files with their includes.
#include "algorithms.cl.hpp"
#include "support.h.hpp"

namespace oclpp::detail {

AlgorithmKernels::AlgorithmKernels(const Queue& on, kernels::Tuning wanted, Site site)
    : queue(on), asked(wanted), tuning(kernels::resolve(wanted, on.device(), site)),
      scratch(on, on.device().global_mem_bytes() / 8, site) {}

BuiltVariant AlgorithmKernels::build(const KernelInput& input, const KernelVariant& variant,
                                     Site site) const {
    constexpr std::array<std::array<std::string_view, 2>, 7> names{{{"assign_singles"},
                                                                    {"assign_packs"},
                                                                    {"reduce_parts_cpu", "reduce_finish_cpu"},
                                                                    {"reduce_parts_gpu", "reduce_finish_gpu"},
                                                                    {"sum_tiles_cpu", "scan_tiles_cpu"},
                                                                    {"sum_tiles_gpu", "scan_tiles_gpu"},
                                                                    {"scan_nvidia"}}};
    // The user's functions come before the kernels' macros, whose short names could be theirs.
    ProgramBuilder builder = Program::builder().device(queue.device()).src(embedded::support_h);
    for (std::size_t slot = 0; slot < input.functions.size(); ++slot) {
        builder.src(source_of(*input.functions[slot], slot), input.functions[slot]->origin);
    }
    builder.src(source_of(input) + define_line("FAMILY", variant.family) +
                    define_line("T", input.steps[input.roots.front()].node->type.name()) + variant.defines,
                "<expression>");
    const Program program = builder.src(embedded::algorithms_cl).build(queue.context(), site);
    const auto kernel = [&](std::string_view name) {
        return name.empty() ? Kernel()
                            : Kernel::builder().program(program).name(name).queue(queue).build(site);
    };
    return {kernel(names.at(variant.family)[0]), kernel(names.at(variant.family)[1]), tuning};
}

const BuiltVariant& AlgorithmKernels::get(const std::string& key, const KernelInput& input,
                                          kernels::Tuning preferred,
                                          const Callback<KernelVariant(kernels::Tuning)>& describe,
                                          Site site) {
    std::unique_lock lock(mutex_);
    if (const auto found = built_.find(key); found != built_.end()) {
        return found->second;
    }
    // Other threads need not wait for the compiler.
    lock.unlock();
    BuiltVariant built{};
    do {
        built = build(input, describe(preferred), site);
    } while (kernels::falls_back(preferred, asked, {&built.first, &built.second}, site));
    built.tuning = preferred;
    lock.lock();
    return built_.try_emplace(key, std::move(built)).first->second;
}

const kernels::RadixSort& AlgorithmKernels::radix_sort(Site site) {
    const std::scoped_lock lock(mutex_);
    return radix_sort_ ? *radix_sort_ : radix_sort_.emplace(queue, asked, site);
}

const Stream& AlgorithmKernels::stream() {
    const std::scoped_lock lock(mutex_);
    if (!stream_) {
        stream_ = Stream(Queue::builder().context(queue.context()).device(queue.device()).build({}), {});
    }
    return stream_;
}

Column AlgorithmKernels::temporary(const ElementType& type, std::size_t len, Site site) const {
    return {scratch.get<std::byte>(len * type.size, site), type};
}

UntypedAlgorithms::UntypedAlgorithms(const Queue& queue, kernels::Tuning tuning, Site site)
    : kernels_(std::make_shared<AlgorithmKernels>(queue, tuning, site)) {}

std::string define_line(std::string_view name, const std::string& value) {
    return "#define " + std::string(name) + ' ' + value + '\n';
}

std::string define_line(std::string_view name, std::size_t value) {
    return define_line(name, std::to_string(value));
}

} // namespace oclpp::detail
