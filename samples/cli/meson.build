fmt_dep = dependency('fmt', required: features['cli'])
png_dep = dependency('libpng', required: features['cli'])
cli_deps = [
  dependency('CLI11', required: features['cli']),
  dependency('nlohmann_json', required: features['cli']),
]
foreach dep : cli_deps + [fmt_dep, png_dep]
  if not dep.found()
    subdir_done()
  endif
endforeach

subdir('data')

oclpp_command = executable(
  'oclpp',
  'arguments.cpp',
  'bench.cpp',
  'cache.cpp',
  'describe_buffer.cpp',
  'describe_image.cpp',
  'device_array.cpp',
  'generate.cpp',
  'image_use.cpp',
  'info.cpp',
  'list.cpp',
  'main.cpp',
  'numbers.cpp',
  'outputs.cpp',
  'progress.cpp',
  'report.cpp',
  'run_file.cpp',
  'run_sample.cpp',
  'sample_inputs.cpp',
  'sample_words.cpp',
  'sampler_argument.cpp',
  'session.cpp',
  'source.cpp',
  dependencies: cli_deps + [data_dep, measure_dep],
  # The work is done in the libraries, and CLI11 takes long to optimise.
  override_options: ['cpp_std=c++20', 'optimization=1'],
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
