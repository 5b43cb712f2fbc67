program = executable(
  'checks_test',
  'checked_test.cpp',
  'tuner_test.cpp',
  embed.process('bugs.cl'),
  dependencies: support_dep,
  override_options: test_options,
)
test_programs += program
test('checks', program, env: test_env, timeout: 600, suite: 'device')

faulty_program = executable('faulty_program', 'faulty_program.cpp', dependencies: oclpp_dep, override_options: test_options)
