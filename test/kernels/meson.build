program = executable('kernels_test', 'saxpy_test.cpp', dependencies: [support_dep, kernels_dep], override_options: test_options)
test_programs += program
test('kernels', program, env: test_env, timeout: 600, suite: 'device')
