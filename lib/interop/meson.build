# Module name: its sources, and what it and its users need.
modules = {}

gl_option = get_option('gl')
gl_deps = []
if on_windows
  gl_deps += cpp.find_library('opengl32', required: gl_option)
else
  gl_deps += dependency('opengl', required: gl_option, not_found_message: 'Debian and Ubuntu: libgl-dev libegl-dev')
  gl_deps += dependency('egl', required: gl_option)
endif
has_gl = cpp.has_header('GL/glcorearb.h', required: gl_option)
foreach dep : gl_deps
  has_gl = has_gl and dep.found()
endforeach
if has_gl
  modules += {
    'gl': [
      files(
        'gl_api.cpp',
        'gl_buffer.cpp',
        'gl_context.cpp',
        'gl_format.cpp',
        'gl_object.cpp',
        'gl_renderbuffer.cpp',
        'gl_state.cpp',
        'gl_texture.cpp',
      ),
      gl_deps,
    ],
  }
endif

d3d11_option = get_option('d3d11').require(on_windows, error_message: 'Direct3D 11 is for Windows')
d3d11_import = cpp.find_library('d3d11', has_headers: 'd3d11.h', required: d3d11_option)
if d3d11_import.found()
  modules += {'d3d11': [files('d3d11_context.cpp', 'd3d11_format.cpp', 'd3d11_resource.cpp'), [d3d11_import]]}
endif

module_deps = {}
foreach name, module : modules
  module_lib = library(
    'oclpp-' + name,
    module[0],
    cpp_args: module_args,
    include_directories: '..',
    dependencies: [oclpp_dep] + module[1],
    override_options: ['cpp_std=c++20'],
    gnu_symbol_visibility: 'inlineshidden',
    version: meson.project_version(),
    install: true,
  )
  module_deps += {name: declare_dependency(link_with: module_lib, dependencies: [oclpp_dep] + module[1])}
  meson.override_dependency('oclpp-' + name, module_deps[name])
  import('pkgconfig').generate(module_lib, description: 'Graphics interop for oclpp', libraries: [oclpp_lib] + module[1])
endforeach
