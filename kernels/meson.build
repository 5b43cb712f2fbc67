if not offload_tool.found()
  warning('oclpp-kernels and all that uses it are left out, since they need oclpp-offload.')
  kernels_lib = disabler()
  kernels_dep = disabler()
  subdir_done()
endif

kernels_include = include_directories('include')
# Sources alone, so that the build needs no driver and the library suits any device.
kernels_sources = files(
  'algorithms/support.h',
  'cl/assign.cl',
  'cl/blur_strips.cl',
  'cl/gaussian_blur.cl',
  'cl/histogram_cpu.cl',
  'cl/histogram_gpu.cl',
  'cl/mandelbrot.cl',
  'cl/nbody.cl',
  'cl/reduce_cpu.cl',
  'cl/reduce_gpu.cl',
  'cl/saxpy.cl',
  'cl/scan_cpu.cl',
  'cl/scan_gpu.cl',
  'cl/sgemm_cpu.cl',
  'cl/sgemm_gpu.cl',
  'cl/sort_cpu.cl',
  'cl/sort_few.cl',
  'cl/sort_gpu.cl',
  'cl/sort_nvidia.cl',
  'cl/transpose_cpu.cl',
  'cl/transpose_gpu.cl',
)

kernels_lib = build_target(
  'oclpp-kernels',
  'checks.cpp',
  'gaussian_blur.cpp',
  'histogram.cpp',
  'kept_kernels.cpp',
  'mandelbrot.cpp',
  'nbody.cpp',
  'radix_sort.cpp',
  'reduce.cpp',
  'saxpy.cpp',
  'scan.cpp',
  'sgemm.cpp',
  'sgemm_plan.cpp',
  'transpose.cpp',
  'tunable.cpp',
  'tuning.cpp',
  'variant.cpp',
  'algorithms/call.cpp',
  'algorithms/elementwise.cpp',
  'algorithms/folds.cpp',
  'algorithms/input.cpp',
  'algorithms/input_source.cpp',
  'algorithms/scans.cpp',
  'algorithms/sorts.cpp',
  'algorithms/term.cpp',
  embed.process(kernels_sources),
  cpp_args: module_args,
  include_directories: kernels_include,
  dependencies: oclpp_dep,
  kwargs: module_settings,
)

kernels_dep = declare_dependency(link_with: kernels_lib, include_directories: kernels_include, dependencies: oclpp_dep)
meson.override_dependency('oclpp-kernels', kernels_dep)

if for_developers
  install_subdir('include/oclpp', install_dir: get_option('includedir'))
  pkgconfig.generate(name: 'oclpp-kernels', description: 'Sample kernels for oclpp', libraries: ['-L${libdir}', '-loclpp-kernels'], requires: 'oclpp')
endif
