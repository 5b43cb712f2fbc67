#include <oclpp/kernels/nbody.hpp>

#include "checks.hpp"
#include "nbody.cl.hpp"
#include "variant.hpp"

namespace oclpp::kernels {

NBody::NBody(const Queue& queue, Site site) {
    const auto built = detail::build_kernels(
        queue, {Program::builder().src(embedded::nbody_cl), {"nbody_accelerate", "nbody_move"}}, site);
    accelerate_ = built[0];
    move_ = built[1];
}

Chain NBody::operator()(const Buffer<float4>& positions, const Buffer<float4>& velocities,
                        const NBodyStep& step, Site site) const {
    const ArgumentChecks check("n-body", site);
    check.same_len({"velocities", velocities}, {"positions", positions});
    check.apart({"velocities", velocities}, {"positions", positions});
    check.finite("dt", step.dt);
    check.finite("softening", step.softening);
    check.finite("gravity", step.gravity);

    const std::size_t n = positions.len();
    check.can_loop(n, "bodies", accelerate_.default_queue().device());
    const std::size_t group = std::min(gpu_group, accelerate_.work_group_info().max_size);
    return Chain()
        .then(accelerate_.cmd()
                  .args(velocities, positions, n, step.softening * step.softening, step.gravity * step.dt,
                        Local<float4>(group))
                  .groups(tiles_in(n, group))
                  .local_work_size(group))
        .then(move_.cmd().args(positions, velocities, step.dt).for_each(n));
}

} // namespace oclpp::kernels
