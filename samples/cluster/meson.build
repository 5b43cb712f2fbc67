# The search for MPI would find the build machine's in a cross build.
mpi_dep = dependency(meson.is_cross_build() ? '' : 'mpi', language: 'cpp', required: false, include_type: 'system')
if mpi_dep.found()
  samples += {
    'heat': executable(
      'heat',
      'heat.cpp',
      cpp_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
      dependencies: [oclpp_dep, mpi_dep],
      override_options: ['cpp_std=c++20'],
    ),
  }
endif
