# What the command's `run` and `bench`, and the project's benchmarks, measure.
if features['cli'].allowed() or features['benchmarks'].allowed()
  measure_dep = declare_dependency(
    link_with: static_library(
      'measure',
      'contest.cpp',
      'launches.cpp',
      'limit.cpp',
      'measure.cpp',
      'sample.cpp',
      'services.cpp',
      'task.cpp',
      'transfers.cpp',
      'trials/blur.cpp',
      'trials/histogram.cpp',
      'trials/mandelbrot.cpp',
      'trials/nbody.cpp',
      'trials/reduce.cpp',
      'trials/saxpy.cpp',
      'trials/scan.cpp',
      'trials/sgemm.cpp',
      'trials/sort.cpp',
      'trials/transpose.cpp',
      # The host's Mandelbrot counts must be the device's.
      cpp_args: cpp.get_supported_arguments('-ffp-contract=off'),
      include_directories: '..',
      dependencies: kernels_dep,
      override_options: unity_options + (optimises_loops ? ['optimization=1'] : []),
    ),
    include_directories: '..',
    dependencies: kernels_dep,
  )
endif
