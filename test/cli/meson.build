test(
  'data',
  executable(
    'data_test',
    'convert_test.cpp',
    'npy_test.cpp',
    'number_test.cpp',
    'table_test.cpp',
    '../../samples/cli/arguments/numbers.cpp',
    dependencies: [support_dep, data_dep],
    override_options: test_options,
  ),
  env: test_env,
  timeout: 600,
  suite: 'programs',
)

# A distribution's NumPy is for its own Python, which need not be the first on the path.
python = find_program('python3')
numpy_python = python
foreach candidate : [find_program('/usr/bin/python3', required: false), python]
  if candidate.found() and run_command(candidate, '-c', 'import numpy', check: false).returncode() == 0
    numpy_python = candidate
  endif
endforeach

command_env = script_env
command_needs = [oclpp_command, faulty_program]
if has_layers
  idle_layer = shared_module('idle_layer', 'idle_layer.cpp', dependencies: layer_dep, override_options: test_options)
  command_env += {'OCLPP_TEST_IDLE_LAYER': idle_layer.full_path()}
  command_needs += idle_layer
endif

foreach name : ['cli', 'cli_checks', 'cli_files', 'cli_images', 'cli_loop', 'cli_numpy', 'cli_samples']
  test(
    name,
    name == 'cli_numpy' ? numpy_python : python,
    args: files('../scripts' / name + '_test.py'),
    env: command_env,
    depends: command_needs,
    timeout: 1500,
    suite: 'programs',
  )
endforeach
