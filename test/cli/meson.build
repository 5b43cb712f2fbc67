test(
  'data',
  executable(
    'data_test',
    'convert_test.cpp',
    'npy_test.cpp',
    'table_test.cpp',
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

foreach name : ['cli', 'cli_files', 'cli_images', 'cli_numpy']
  test(
    name,
    name == 'cli_numpy' ? numpy_python : python,
    args: files('../scripts' / name + '_test.py'),
    env: script_env + {'PYTHONPATH': meson.current_source_dir()},
    depends: oclpp_command,
    timeout: 1500,
    suite: 'programs',
  )
endforeach
