#include "interop/gl/gl_context.hpp"

#include "interop/gl/gl_import.hpp"

#include <oclpp/interop/gl.hpp>

namespace oclpp {
using namespace detail;
namespace {

constexpr const char* extension = "cl_khr_gl_sharing";

/// The path that a context was made for.
struct RequestedPath {
    explicit RequestedPath(const ContextState& /*context*/) {}
    InteropPath path = InteropPath::automatic;
};

bool has_sharing(const Device& device, bool under_glx) {
    return device.supports(extension) || (under_glx && quirks_of(device.handle()).shares_with_glx_unlisted);
}

bool drives(const Device& device, ContextProperties properties) {
    const Platform platform = device.platform();
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform.handle()), 0});
    cl_device_id current = nullptr;
    const auto ask = extension_function<decltype(&clGetGLContextInfoKHR)>(platform, "clGetGLContextInfoKHR");
    return ask(properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id),
               static_cast<void*>(&current), nullptr) == CL_SUCCESS &&
           current == device.handle();
}

} // namespace

bool detail::shares_with_gl(const Context& context) {
    return has_sharing(context.device(), property_of(context, CL_GLX_DISPLAY_KHR) != 0) &&
           property_of(context, CL_GL_CONTEXT_KHR) != 0;
}

std::vector<InteropPath> detail::gl_candidates(const Context& context, std::size_t bytes) {
    ContextState& state = state_of(context);
    const Quirks& quirks = state.quirks();
    const InteropPath asked = state.attachment<RequestedPath>().path;
    const bool asks_for_imports = asked == InteropPath::imported || asked == InteropPath::copied;
    std::vector paths{InteropPath::imported, InteropPath::shared, InteropPath::copied, InteropPath::staged};
    if (asks_for_imports || bytes < quirks.gl_copies_beat_sharing_below) {
        std::swap(paths[1], paths[2]);
    }
    if (const auto found = std::ranges::find(paths, asked); found != paths.end()) {
        std::rotate(paths.begin(), found, found + 1);
    }
    return paths;
}

Context gl::context_from_current(InteropPath path, Site site) {
    return located(site, [&] {
        const CurrentGl gl("gl::context_from_current");
        const bool under_glx = gl.properties[2] == CL_GLX_DISPLAY_KHR;
        Context context = choose_context(
            {.subject = cat("this OpenGL context of '", gl.renderer, '\''),
             .extension = extension,
             .has_extension = [&](const Device& device) { return has_sharing(device, under_glx); },
             .can_share = [&](const Device& device) { return drives(device, gl.properties); },
             .resembles =
                 [&](const Device& device) {
                     return is_same_hardware(gl, device).value_or(contains(gl.renderer, device.name()));
                 },
             .properties = gl.properties},
            path);
        if (path == InteropPath::imported || path == InteropPath::copied) {
            require_importing(gl, context);
        }
        state_of(context).attachment<RequestedPath>().path = path;
        return context;
    });
}

InteropPath gl::path_of(const Context& context) {
    const auto works = [&](InteropPath path) {
        if (path != InteropPath::copied) {
            return path == InteropPath::staged || (path == InteropPath::shared && shares_with_gl(context));
        }
        try {
            require_importing(CurrentGl("gl::path_of"), context);
            return true;
        } catch (const Error&) {
            return false;
        }
    };
    const std::vector<InteropPath> paths = gl_candidates(context, 1);
    return *std::ranges::find_if(paths, works);
}

} // namespace oclpp
