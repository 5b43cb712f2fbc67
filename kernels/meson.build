if not offload_tool.found()
  warning('oclpp-kernels and all that uses it are left out, since they need oclpp-offload.')
  kernels_lib = disabler()
  kernels_dep = disabler()
  subdir_done()
endif

kernels_include = include_directories('include')
kernels_settings = {'include_directories': kernels_include, 'dependencies': oclpp_dep}

# A bundle has all plain kernels anyway, so only the users of generic ones are compiled for the metadata pass.
generic_users = files('histogram.cpp', 'radix_sort.cpp', 'reduce.cpp', 'scan.cpp', 'sgemm.cpp', 'transpose.cpp')
kernels_manifest = custom_target(
  input: static_library(
    'metadata',
    generic_users,
    cpp_args: module_args + '-fno-lto',
    override_options: library_options + ['optimization=0', 'debug=false', 'b_sanitize=none'],
    build_by_default: false,
    kwargs: kernels_settings,
  ),
  output: 'oclpp_kernels.manifest',
  command: [offload_tool, 'metadata', '@INPUT@', '-o', '@OUTPUT@'],
)

# Sources alone, so that the build needs no driver and the library suits any device.
kernels_bundle = custom_target(
  input: [
    kernels_manifest,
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
    'cl/scan_nvidia.cl',
    'cl/sgemm_cpu.cl',
    'cl/sgemm_gpu.cl',
    'cl/sort_cpu.cl',
    'cl/sort_gpu.cl',
    'cl/sort_nvidia.cl',
    'cl/transpose_cpu.cl',
    'cl/transpose_gpu.cl',
  ],
  output: 'oclpp_kernels.bundle',
  depfile: 'oclpp_kernels.d',
  command: [offload_tool, 'device', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '--source-only'],
)
kernels_code = custom_target(
  input: kernels_bundle,
  output: ['oclpp_kernels.offload.hpp', 'oclpp_kernels.offload.cpp'],
  command: [offload_tool, 'host', '@INPUT@', '-o', '@OUTDIR@'],
)

kernels_lib = build_target(
  'oclpp-kernels',
  'checks.cpp',
  'gaussian_blur.cpp',
  'mandelbrot.cpp',
  'nbody.cpp',
  'saxpy.cpp',
  'tuning.cpp',
  generic_users,
  kernels_code,
  'algorithms/call.cpp',
  'algorithms/elementwise.cpp',
  'algorithms/folds.cpp',
  'algorithms/input.cpp',
  'algorithms/input_source.cpp',
  'algorithms/kept_kernels.cpp',
  'algorithms/scans.cpp',
  'algorithms/sorts.cpp',
  'algorithms/term.cpp',
  embed.process('algorithms/algorithms.cl', 'algorithms/support.h'),
  cpp_args: module_args + '-DOCLPP_OFFLOAD_BUNDLE=oclpp_kernels',
  kwargs: module_settings + kernels_settings,
)

kernels_dep = declare_dependency(link_with: kernels_lib, include_directories: kernels_include, dependencies: oclpp_dep)
meson.override_dependency('oclpp-kernels', kernels_dep)

if for_developers
  install_subdir('include/oclpp', install_dir: get_option('includedir'))
  pkgconfig.generate(name: 'oclpp-kernels', description: 'Sample kernels for oclpp', libraries: ['-L${libdir}', '-loclpp-kernels'], requires: 'oclpp')
endif
