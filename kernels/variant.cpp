#include "variant.hpp"

#include "checks.hpp"

namespace oclpp::detail {
namespace {

bool lacks_room(const Kernel& kernel) {
    if (!kernel) {
        return false;
    }
    const WorkGroupInfo limits = kernel.work_group_info();
    const std::size_t group =
        limits.required_size.rank() != 0 ? limits.required_size.len() : kernels::gpu_group;
    return limits.max_size < group ||
           limits.local_mem_bytes > kernel.default_queue().device().local_mem_bytes();
}

} // namespace

Variant build_variant(const Queue& queue, kernels::Tuning asked, const DescribeVariant& describe, Site site) {
    using kernels::Tuning;
    for (Tuning tuning = resolve(asked, queue.device(), site);;
         tuning = tuning == Tuning::nvidia ? Tuning::gpu : Tuning::cpu) {
        const VariantSource source = describe(tuning);
        Variant variant{build_kernels(queue, source, site), tuning, source.sizes};
        const auto unfit =
            tuning == Tuning::cpu ? variant.built.end() : std::ranges::find_if(variant.built, lacks_room);
        if (unfit == variant.built.end()) {
            return variant;
        }
        if (asked != Tuning::automatic) {
            kernels::ArgumentChecks("Tuning::" + to_string(asked), site)
                .lacks(queue.device(),
                       "room for groups of 256 work-items of the kernel " + std::string(unfit->name()));
        }
    }
}

std::array<Kernel, 3> build_kernels(const Queue& queue, VariantSource source, Site site) {
    const Program program =
        source.program.device(queue.device()).keep_in_context().build(queue.context(), site);
    std::array<Kernel, 3> built;
    std::ranges::transform(source.names, built.begin(), [&](std::string_view name) {
        return name.empty() ? Kernel()
                            : Kernel::builder().program(program).name(name).queue(queue).build(site);
    });
    return built;
}

std::string define_line(std::string_view name, const std::string& value) {
    return "#define " + std::string(name) + ' ' + value + '\n';
}

std::string define_line(std::string_view name, std::size_t value) {
    return define_line(name, std::to_string(value));
}

} // namespace oclpp::detail
