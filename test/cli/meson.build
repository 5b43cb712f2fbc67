test(
  'cli',
  find_program('python3'),
  args: files('../scripts/cli_test.py'),
  env: script_env,
  depends: oclpp_command,
  timeout: 1500,
  suite: 'programs',
)
