#include <oclpp/kernels/mandelbrot.hpp>

#include "checks.hpp"
#include "mandelbrot.cl.hpp"
#include "variant.hpp"

namespace oclpp::kernels {

Mandelbrot::Mandelbrot(const Queue& queue, Site site)
    : kernel_(detail::build_kernels(queue, {Program::builder().src(embedded::mandelbrot_cl), {"mandelbrot"}},
                                    site)[0]) {}

Chain Mandelbrot::operator()(const Buffer<std::uint32_t>& counts, const MandelbrotView& view,
                             Site site) const {
    const ArgumentChecks check("Mandelbrot", site);
    check.is_matrix({"counts", counts}, view.height, view.width);
    check.finite("left", view.left);
    check.finite("top", view.top);
    check.finite("pixel_size", view.pixel_size);
    if (view.pixel_size <= 0) {
        check.refuse("needs a positive pixel_size, but got ", view.pixel_size);
    }
    check.can_loop(view.max_iterations, "iterations", kernel_.default_queue().device());
    return Chain().then(
        kernel_.cmd()
            .args(counts, view.width, view.left, view.top, view.pixel_size, view.max_iterations)
            .for_each({view.width, view.height}));
}

} // namespace oclpp::kernels
