png_dep = dependency('libpng', required: false)
if 'gl' in module_deps and png_dep.found() and not on_windows
  samples += {
    'gl_nbody': executable('gl_nbody', 'gl_nbody.cpp', dependencies: [module_deps['gl'], png_dep], override_options: ['cpp_std=c++20']),
  }
endif
if has_vulkan_loader and png_dep.found()
  samples += {
    'vulkan_julia': executable(
      'vulkan_julia',
      'vulkan_julia.cpp',
      dependencies: [module_deps['vulkan'], vulkan_loader_dep, png_dep],
      override_options: ['cpp_std=c++20'],
    ),
  }
endif
if 'd3d11' in module_deps
  samples += {
    'd3d11_filter': executable('d3d11_filter', 'd3d11_filter.cpp', dependencies: module_deps['d3d11'], override_options: ['cpp_std=c++20']),
  }
endif
