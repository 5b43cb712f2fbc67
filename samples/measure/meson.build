# What `oclpp bench` and the project's benchmark both measure.
if features['cli'].allowed() or features['benchmarks'].allowed()
  measure_dep = declare_dependency(
    link_with: static_library(
      'measure',
      'compute.cpp',
      'measure.cpp',
      'services.cpp',
      'transfers.cpp',
      include_directories: '..',
      dependencies: kernels_dep,
      override_options: ['cpp_std=c++20'],
    ),
    include_directories: '..',
    dependencies: kernels_dep,
  )
endif
