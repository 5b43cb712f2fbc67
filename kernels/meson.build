kernel_sources = custom_target(
  input: [
    'cl/gaussian_blur.cl',
    'cl/group_scan.h',
    'cl/histogram.h',
    'cl/histogram_cpu.cl',
    'cl/histogram_gpu.cl',
    'cl/inline.h',
    'cl/mandelbrot.cl',
    'cl/nbody.cl',
    'cl/nvidia.h',
    'cl/pack.h',
    'cl/reduce_cpu.cl',
    'cl/reduce_gpu.cl',
    'cl/reduction.h',
    'cl/saxpy.cl',
    'cl/scan_cpu.cl',
    'cl/scan_gpu.cl',
    'cl/scan_nvidia.cl',
    'cl/scan_tile.h',
    'cl/sgemm_cpu.cl',
    'cl/sgemm_gpu.cl',
    'cl/sort_cpu.cl',
    'cl/sort_digit.h',
    'cl/sort_gpu.cl',
    'cl/sort_nvidia.cl',
    'cl/sort_tile.h',
    'cl/transpose_cpu.cl',
    'cl/transpose_gpu.cl',
    'cl/vector_of.h',
  ],
  output: 'sources.inc',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
)
kernels_include = include_directories('include')

kernels_lib = library(
  'oclpp-kernels',
  'checks.cpp',
  'gaussian_blur.cpp',
  'histogram.cpp',
  'instance.cpp',
  'mandelbrot.cpp',
  'nbody.cpp',
  'radix_sort.cpp',
  'reduce.cpp',
  'saxpy.cpp',
  'scan.cpp',
  'sgemm.cpp',
  'transpose.cpp',
  'tuning.cpp',
  kernel_sources,
  cpp_args: module_args,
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
