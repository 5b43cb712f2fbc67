cli_deps = [
  dependency('CLI11', required: features['cli']),
  dependency('fmt', required: features['cli']),
  dependency('nlohmann_json', required: features['cli']),
]
foreach dep : cli_deps
  if not dep.found()
    subdir_done()
  endif
endforeach

oclpp_command = executable(
  'oclpp',
  'arguments.cpp',
  'bench.cpp',
  'cache.cpp',
  'info.cpp',
  'main.cpp',
  'numbers.cpp',
  'run_file.cpp',
  'run_sample.cpp',
  dependencies: cli_deps + measure_dep,
  # The work is done in the libraries, and CLI11 takes long to optimise.
  override_options: ['cpp_std=c++20', 'optimization=1'],
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
