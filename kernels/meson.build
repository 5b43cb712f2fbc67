embed = generator(find_program('embed.py'), output: '@PLAINNAME@.hpp', arguments: ['@INPUT@', '@OUTPUT@'])
kernels_include = include_directories('include')

kernels_lib = library(
  'oclpp-kernels',
  'saxpy.cpp',
  embed.process('saxpy.cl'),
  include_directories: kernels_include,
  dependencies: oclpp_dep,
  override_options: ['cpp_std=c++20'],
  version: meson.project_version(),
  install: true,
)

kernels_dep = declare_dependency(link_with: kernels_lib, include_directories: kernels_include, dependencies: oclpp_dep)
meson.override_dependency('oclpp-kernels', kernels_dep)

install_subdir('include/oclpp', install_dir: get_option('includedir'))
import('pkgconfig').generate(kernels_lib, description: 'Sample kernels for oclpp', libraries: oclpp_lib)
