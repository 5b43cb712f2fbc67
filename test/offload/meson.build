# Name: host sources, kernel files, and options of the device pass. Both have a kernel 'scale'.
bundles = {
  'first': [files('instances_test.cpp', 'bundle_test.cpp'), files('generic.cl', 'mixed.cl', 'plain.cl'), ['--device', 'all', '-DBASE=100']],
  'second': [files('second.cpp'), files('second.cl'), ['--source-only']],
}
bundled = []
foreach name, parts : bundles
  objects = static_library(name + '_metadata', parts[0], dependencies: [oclpp_dep, doctest_dep], cpp_args: '-fno-lto', override_options: test_options)
  manifest = custom_target(input: objects, output: name + '.manifest', command: [offload_tool, 'metadata', '@INPUT@', '-o', '@OUTPUT@'])
  bundle = custom_target(
    input: [manifest, parts[1]],
    output: name + '.bundle',
    depfile: name + '.d',
    command: [offload_tool, 'device', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', parts[2]],
    env: test_env,
  )
  code = custom_target(
    input: bundle,
    output: [name + '.offload.hpp', name + '.offload.cpp'],
    command: [offload_tool, 'host', '@INPUT@', '-o', '@OUTDIR@'],
  )
  bundled += static_library(name, parts[0], code, dependencies: [oclpp_dep, doctest_dep], cpp_args: '-DOCLPP_OFFLOAD_BUNDLE=' + name, override_options: test_options)
endforeach

offload_test = executable(
  'offload_test',
  'recorder_test.cpp',
  cpp_args: '-DOCLPP_OFFLOAD_TEST',
  link_whole: bundled,
  dependencies: support_dep,
  override_options: test_options,
)
test_programs += offload_test
test(
  'offload',
  offload_test,
  env: test_env + {'OCLPP_TEST_BUNDLES': meson.current_build_dir()},
  timeout: 600,
  suite: 'device',
)
