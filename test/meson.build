doctest_dep = dependency('doctest', method: 'pkg-config', required: false)
if not doctest_dep.found() and not cpp.has_header('doctest/doctest.h', required: features['tests'])
  subdir_done()
endif

# Tests are many and short, so they take less time unoptimised.
test_options = ['optimization=0']
support_dep = declare_dependency(
  link_whole: static_library(
    'support',
    'support/main.cpp',
    'support/support.cpp',
    dependencies: [oclpp_dep, doctest_dep],
    override_options: test_options,
  ),
  include_directories: '.',
  dependencies: [oclpp_dep, doctest_dep],
)

test_env = {'OCLPP_CACHE_DIR': meson.current_build_dir() / 'cache', 'POCL_DEVICES': 'pthread pthread'}

suites = {
  'base': ['types'],
  'runtime': ['event', 'failure', 'future', 'objects', 'ordering', 'trace'],
  'memory': ['buffer', 'map', 'pool', 'rect', 'staging', 'sub_buffer'],
  'program': ['argument', 'binary', 'launch', 'source'],
  'flow': ['chain', 'lend', 'pipeline', 'stream'],
  'kernels': ['saxpy'],
}
foreach suite, names : suites
  sources = []
  foreach name : names
    sources += suite / name + '_test.cpp'
  endforeach
  program = executable(suite + '_test', sources, dependencies: [support_dep, kernels_dep], override_options: test_options)
  test(suite, program, env: test_env, timeout: 600, suite: 'device')
endforeach

test(
  'driver',
  executable('driver_test', 'faults/driver_test.cpp', dependencies: [support_dep, dependency('dl')], override_options: test_options),
  env: test_env + {'OPENCL_LAYERS': layer.full_path()},
  depends: layer,
  timeout: 600,
  suite: 'faults',
)
if get_option('b_sanitize') == 'none'
  test(
    'allocation',
    executable('allocation_test', 'faults/allocation_test.cpp', dependencies: support_dep, override_options: test_options),
    env: null_env,
    depends: null_driver,
    suite: 'faults',
  )
endif

if has_clhpp
  foreach name, args : {
    'core_exceptions': ['-DCL_HPP_ENABLE_EXCEPTIONS'],
    'core_plain': ['-DCL_HPP_TARGET_OPENCL_VERSION=120'],
  }
    program = executable(name + '_test', 'interop/core_test.cpp', cpp_args: args, dependencies: support_dep, override_options: test_options)
    test(name, program, env: test_env, timeout: 600, suite: 'device')
  endforeach
endif
