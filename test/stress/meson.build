stress_settings = {'include_directories': '..', 'dependencies': [oclpp_dep, dl_dep], 'override_options': test_options}

plugin = shared_module('plugin', 'plugin.cpp', kwargs: stress_settings)
at_exit = executable('at_exit', 'at_exit.cpp', kwargs: stress_settings)
first_call = executable('first_call', 'first_call.cpp', kwargs: stress_settings)
test(
  'process',
  python,
  args: [files('../scripts/process_test.py'), at_exit, plugin, first_call],
  env: script_env,
  timeout: 600,
  suite: 'stress',
)

# A sanitizer has a heap of its own.
if no_sanitizer and cpp.has_function('mallinfo2', prefix: '#include <malloc.h>')
  program = executable('flat_test', 'flat_test.cpp', dependencies: support_dep, override_options: test_options)
  test('flat', program, env: test_env, timeout: 900, suite: 'stress')
endif
