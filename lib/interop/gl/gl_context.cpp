#include "interop/gl/gl_api.hpp"

#include <oclpp/interop/gl.hpp>

namespace oclpp {
using namespace detail;
namespace {

constexpr const char* extension = "cl_khr_gl_sharing";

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

Context gl::context_from_current(InteropPath path, Site site) {
    return located(site, [&] {
        const CurrentGl gl("gl::context_from_current");
        return choose_context(
            {.subject = cat("this OpenGL context of '", gl.renderer, '\''),
             .extension = extension,
             .has_extension = [](const Device& device) { return device.supports(extension); },
             .can_share = [&](const Device& device) { return drives(device, gl.properties); },
             .resembles = [&](const Device& device) { return contains(gl.renderer, device.name()); },
             .properties = gl.properties},
            path);
    });
}

InteropPath gl::path_of(const Context& context) {
    const bool shares = context.device().supports(extension) && property_of(context, CL_GL_CONTEXT_KHR) != 0;
    return shares ? InteropPath::shared : InteropPath::staged;
}

} // namespace oclpp
