# Module name: its sources, and what it and its users need.
modules = {}

gl_deps = []
has_gl = get_option('gl').allowed() and cpp.has_header('GL/glcorearb.h')
if has_gl and on_windows
  gl_deps = [cpp.find_library('opengl32', required: false)]
elif has_gl
  gl_deps = [dependency('opengl', required: false), dependency('egl', required: false)]
endif
foreach dep : gl_deps
  has_gl = has_gl and dep.found()
endforeach
if get_option('gl').require(has_gl, error_message: 'OpenGL or EGL is missing (Debian and Ubuntu: libgl-dev libopengl-dev libegl-dev)').allowed()
  modules += {
    'gl': [
      files(
        'gl/gl_api.cpp',
        'gl/gl_buffer.cpp',
        'gl/gl_context.cpp',
        'gl/gl_format.cpp',
        'gl/gl_import.cpp',
        'gl/gl_names.cpp',
        'gl/gl_object.cpp',
        'gl/gl_renderbuffer.cpp',
        'gl/gl_state.cpp',
        'gl/gl_texture.cpp',
      ),
      gl_deps,
    ],
  }
endif

# It finds Vulkan's functions at run time, and so links nothing.
has_vulkan = not on_windows and cpp.has_header('vulkan/vulkan_core.h')
if get_option('vulkan').require(has_vulkan, error_message: 'the Vulkan headers are missing (Debian and Ubuntu: libvulkan-dev), or this is Windows').allowed()
  modules += {'vulkan': [files('vulkan/vulkan_commands.cpp', 'vulkan/vulkan_connection.cpp', 'vulkan/vulkan_object.cpp'), []]}
endif

d3d11_option = get_option('d3d11').require(on_windows, error_message: 'Direct3D 11 is for Windows')
d3d11_import = cpp.find_library('d3d11', has_headers: 'd3d11.h', required: d3d11_option)
if d3d11_import.found()
  modules += {'d3d11': [files('d3d11/d3d11_context.cpp', 'd3d11/d3d11_format.cpp', 'd3d11/d3d11_resource.cpp'), [d3d11_import]]}
endif

module_deps = {}
foreach name, module : modules
  module_lib = build_target(
    'oclpp-' + name,
    module[0],
    cpp_args: module_args,
    include_directories: '..',
    dependencies: [oclpp_dep] + module[1],
    kwargs: module_settings,
  )
  module_deps += {name: declare_dependency(link_with: module_lib, dependencies: [oclpp_dep] + module[1])}
  meson.override_dependency('oclpp-' + name, module_deps[name])
  if for_developers
    pkgconfig.generate(
      name: 'oclpp-' + name,
      description: 'Graphics interop for oclpp',
      libraries: ['-L${libdir}', '-loclpp-' + name] + module[1],
      requires: 'oclpp',
    )
  endif
endforeach
