sources = []
foreach name : ['gaussian_blur', 'histogram', 'mandelbrot', 'nbody', 'radix_sort', 'reduce', 'saxpy', 'scan', 'sgemm', 'transpose', 'usage']
  sources += name + '_test.cpp'
endforeach
program = executable('kernels_test', sources, dependencies: [support_dep, kernels_dep], override_options: test_options)
test_programs += program
under_oclgrind += {'kernels': [program]}
test('kernels', program, env: test_env, timeout: 600, suite: 'device')

program = executable(
  'algorithms_test',
  'algorithms_test.cpp',
  'built_in_test.cpp',
  'expression_test.cpp',
  embed.process('../../kernels/algorithms/support.h'),
  dependencies: [support_dep, kernels_dep],
  override_options: test_options,
)
test_programs += program
under_oclgrind += {'algorithms': [program, '*']}
test('algorithms', program, env: test_env, timeout: 900, suite: 'device')

if is_variable('measure_dep')
  test(
    'measure',
    executable('measure_suite', 'judge_test.cpp', 'sample_test.cpp', dependencies: [support_dep, measure_dep], override_options: test_options),
    env: test_env,
    timeout: 600,
    suite: 'device',
  )
endif
