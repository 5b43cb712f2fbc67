# Each reader is tried on its seeds and on a fixed series of their mutations. `./dev fuzz` gives it to libFuzzer.
# Name: what it needs beside the library.
readers = {
  'includes': [],
  'build_log': [],
  'saved_program': [],
  'spirv': [],
  'manifest': declare_dependency(sources: files('../../lib/offload/tool/manifest.cpp')),
  'bundle': [],
  'tuning': [],
}
if is_variable('data_dep')
  readers += {'npy': data_dep, 'table': data_dep}
endif

if '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
  fuzz_driver = declare_dependency(link_args: '-fsanitize=fuzzer')
else
  fuzz_driver = declare_dependency(link_whole: static_library('mutate', 'mutate.cpp'))
endif
foreach name, needs : readers
  program = executable('fuzz_' + name, name + '.cpp', dependencies: [oclpp_dep, internals_dep, fuzz_driver, needs])
  seeds = import('fs').is_dir('seeds' / name) ? 'seeds' / name : '../stored'
  test('fuzz_' + name, program, args: ['-runs=5000', meson.current_source_dir() / seeds], env: test_env, timeout: 300, suite: 'fuzz')
endforeach
