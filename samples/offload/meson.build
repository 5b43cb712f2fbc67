project('offload-sample', 'cpp', default_options: ['cpp_std=c++20'])

oclpp = dependency('oclpp')
offload = find_program('oclpp-offload')
sources = files('main.cpp', 'statistics.cpp')

objects = static_library('metadata', sources, dependencies: oclpp, cpp_args: '-fno-lto', override_options: ['optimization=0'])
manifest = custom_target(input: objects, output: 'app.manifest', command: [offload, 'metadata', '@INPUT@', '-o', '@OUTPUT@'])
bundle = custom_target(input: [manifest, 'axpy.cl', 'power.cl', 'ramp.cl'], output: 'app.bundle', depfile: 'app.d',
  command: [offload, 'device', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '--device', 'all'])
code = custom_target(input: bundle, output: ['app.offload.hpp', 'app.offload.cpp'], command: [offload, 'host', '@INPUT@', '-o', '@OUTDIR@'])
executable('app', sources, code, dependencies: oclpp, cpp_args: '-DOCLPP_OFFLOAD_BUNDLE=app')

test('logic', executable('logic_test', 'logic_test.cpp', 'statistics.cpp', dependencies: oclpp, cpp_args: '-DOCLPP_OFFLOAD_TEST'))
