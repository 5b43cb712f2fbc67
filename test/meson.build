doctest_dep = dependency('doctest', method: 'pkg-config', required: false)
has_doctest = doctest_dep.found() or cpp.has_header('doctest/doctest.h')
if features['tests'].require(has_doctest, error_message: 'doctest is missing (Debian and Ubuntu: doctest-dev)').disabled()
  subdir_done()
endif

python = find_program('python3')
no_sanitizer = get_option('b_sanitize') == 'none'

# Tests are many and short, so they take less time unoptimised.
test_options = unity_options + 'optimization=0'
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

test_env = {
  'OCLPP_CACHE_DIR': meson.current_build_dir() / 'cache',
  'OCLPP_TEST_STORED': meson.current_source_dir() / 'stored',
  # Two CPU devices, for the tests of contexts that have several.
  'POCL_DEVICES': 'pthread pthread',
  # PoCL's LLVM replaces the signal stack of the thread that first calls it, which ASan then fails to free.
  'ASAN_OPTIONS': 'use_sigaltstack=0',
  'TSAN_OPTIONS': 'halt_on_error=1 ignore_noninstrumented_modules=1',
  'LSAN_OPTIONS': 'print_suppressions=0 suppressions=' + meson.current_source_dir() / 'support/lsan.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1 print_stacktrace=1',
  'OCLPP_TEST_SANITIZER': get_option('b_sanitize'),
}

suites = {
  'base': ['types'],
  'runtime': ['devices', 'event', 'failure', 'future', 'objects', 'ordering', 'trace', 'workers'],
  'memory': ['buffer', 'image', 'image_format', 'large', 'large_image', 'map', 'pool', 'rect', 'staging', 'sub_buffer'],
  'program': ['argument', 'binary', 'image_argument', 'launch', 'link', 'reading', 'replay', 'source', 'spirv_check', 'svm'],
  'flow': ['chain', 'lend', 'pipeline', 'stream'],
}
test_programs = []
# Oclgrind ignores #line, has no locks, and fires callbacks only in clFinish.
oclgrind_cases = {'program': 'logs name*,includes are*', 'runtime': '*'}
under_oclgrind = {}
# The other cases need the ways round the faults of the driver below the layer.
nvidia_cases = {'memory': [], 'flow': [], 'program': '--source-file=*svm_test*'}
foreach suite, names : suites
  sources = []
  foreach name : names
    sources += suite / name + '_test.cpp'
  endforeach
  program = executable(suite + '_test', sources, dependencies: support_dep, override_options: test_options)
  test_programs += program
  test(suite, program, env: test_env, timeout: 600, suite: 'device')
  if suite in nvidia_cases and is_variable('nvidia_faults_layer')
    test(
      suite + '_nvidia_faults',
      program,
      args: nvidia_cases[suite],
      env: test_env + {'OPENCL_LAYERS': nvidia_faults_layer.full_path()},
      depends: nvidia_faults_layer,
      timeout: 600,
      suite: 'faults',
    )
  endif
  if suite in oclgrind_cases
    under_oclgrind += {suite: [program, oclgrind_cases[suite]]}
  endif
endforeach

script_env = test_env + {
  'OCLPP_TEST_BUILD': meson.project_build_root(),
  'OCLPP_TEST_CXX': ' '.join(cpp.cmd_array()),
  'PYTHONDONTWRITEBYTECODE': '1',
}
if offload_tool.found()
  subdir('offload')
  subdir('checks')
endif
subdir('kernels')
subdir('interop')

# The rest needs a loader that takes test drivers, or POSIX tools.
if on_windows
  subdir_done()
endif

# Oclgrind is preloaded, which a sanitizer's runtime doesn't allow.
oclgrind = find_program('oclgrind', required: false)
if oclgrind.found() and no_sanitizer
  foreach name, args : under_oclgrind
    test(
      name + '_oclgrind',
      python,
      args: [files('scripts/oclgrind_test.py'), oclgrind.full_path(), args],
      env: test_env,
      timeout: 900,
      suite: 'oclgrind',
    )
  endforeach
endif

# The two tools have to be of one LLVM release.
spirv_module = []
spirv_env = {}
foreach suffix : ['-15', '-16', '-17', '-18', '-19', '']
  clang = find_program('clang' + suffix, native: true, required: false)
  translator = find_program('llvm-spirv' + suffix, native: true, required: false)
  if clang.found() and translator.found()
    bitcode = custom_target(
      input: 'program/spirv_kernels.cl',
      output: 'kernels.bc',
      command: [clang, '-c', '-target', 'spir64', '-emit-llvm', '-O1', '@INPUT@', '-o', '@OUTPUT@'],
    )
    spirv_module = custom_target(
      input: bitcode,
      output: 'kernels.spv',
      command: [translator, '--spirv-max-version=1.2', '@INPUT@', '-o', '@OUTPUT@'],
    )
    spirv_env = {'OCLPP_TEST_SPIRV': spirv_module.full_path()}
    break
  endif
endforeach
# Only a static library lets a program call what it doesn't export.
reaches_inside = get_option('default_library') == 'static'
internals_dep = declare_dependency(compile_args: lib_common_args, include_directories: '../lib')
dl_dep = dependency('dl')

# Name: its sources, what it needs beside the support, and its settings that differ from the usual ones.
usual_settings = {'env': test_env, 'timeout': 600, 'suite': 'faults'}
on_null_driver = {'env': null_env, 'depends': null_driver, 'timeout': 30}
single_tests = {
  'spirv': ['program/spirv_test.cpp', [], {'env': test_env + spirv_env, 'depends': spirv_module, 'suite': 'device'}],
  'lacking': ['faults/lacking_test.cpp', [], on_null_driver],
  'driver': [['faults/driver_test.cpp', 'support/hooks.cpp'], dl_dep, {}],
}
if reaches_inside
  single_tests += {
    'schedule': [['schedule/core_test.cpp', 'checks/search_test.cpp'], internals_dep, {'suite': 'core'}],
    'quirks': [
      ['faults/kept_programs_test.cpp', 'faults/private_memory_test.cpp', 'faults/quirks_test.cpp', 'faults/strict_driver_test.cpp'],
      [internals_dep, kernels_dep],
      {},
    ],
  }
endif
if no_sanitizer
  single_tests += {
    'allocation': ['faults/allocation_test.cpp', [], on_null_driver],
    'exhaustion': ['faults/exhaustion_test.cpp', dl_dep, {}],
  }
endif
foreach name, parts : single_tests
  program = executable(name + '_test', parts[0], dependencies: [support_dep, parts[1]], override_options: test_options)
  test(name, program, kwargs: usual_settings + parts[2])
endforeach

if has_layers
  test(
    'each_call',
    executable('each_call', 'faults/each_call_test.cpp', link_with: fault_layer, dependencies: [support_dep, kernels_dep], override_options: test_options),
    env: test_env + spirv_env + {'OPENCL_LAYERS': fault_layer.full_path(), 'POCL_DEVICES': 'pthread', 'OCLPP_TEST_BUNDLES': meson.current_build_dir() / 'offload'},
    depends: [offload_test, spirv_module],
    timeout: 1500,
    suite: 'faults',
  )
endif

subdir('stress')
if is_variable('oclpp_command')
  subdir('cli')
endif
if reaches_inside
  subdir('fuzz')
  test(
    'preprocessor',
    python,
    args: files('scripts/preprocessor_test.py'),
    env: script_env,
    depends: executable('print_source', 'program/print_source.cpp', dependencies: [oclpp_dep, internals_dep]),
    timeout: 600,
    suite: 'compiler',
  )
endif

has_mpi = 'heat' in samples and find_program('mpiexec', required: false).found()
# Name: the suite, and whether what it runs has been built.
scripts = {
  'samples': ['programs', samples.keys().length() > 0],
  'tutorial': ['programs', 'tutorial/1_kernel' in samples],
  'cluster': ['programs', has_mpi and no_sanitizer],
  'loader': ['compiler', no_sanitizer],
  'headers': ['compiler', true],
  'offload_tool': ['compiler', no_sanitizer],
  'compile_fail': ['compiler', true],
  'docs': ['compiler', has_clhpp and has_vulkan_loader and 'gl' in module_deps and reaches_inside and is_variable('oclpp_command') and no_sanitizer],
  'consumer': ['compiler', no_sanitizer],
  'cmake': ['compiler', no_sanitizer],
}
programs = [kernels_lib] + test_programs + (meson.is_cross_build() ? [] : [offload_tool])
foreach name, program : samples
  programs += program
endforeach
if is_variable('oclpp_command')
  programs += oclpp_command
endif
foreach name, script : scripts
  if script[1]
    test(
      name,
      python,
      args: files('scripts' / name + '_test.py'),
      env: script_env + spirv_env,
      depends: programs,
      timeout: 1500,
      priority: name in ['consumer', 'cmake'] ? 1 : 0,
      suite: script[0],
    )
  endif
endforeach

# Tests that this build has left out count as skipped.
foreach need, is_met : {
  'oclpp-offload': offload_tool.found(),
  'Oclgrind': oclgrind.found(),
  'loader layers': has_layers,
  'CLHPP': has_clhpp,
  'the OpenGL module': 'gl' in module_deps,
  'the Vulkan module': has_vulkan_loader,
  'GLX and xvfb-run': has_glx,
  'the command': is_variable('oclpp_command'),
  'the samples': samples.keys().length() > 0,
  'MPI': has_mpi,
  'a static library': reaches_inside,
  'a build without a sanitizer': no_sanitizer,
}
  if not is_met
    test('needs_' + need.underscorify(), python, args: ['-c', f'print("skipped: needs @need@"); exit(77)'], suite: 'left_out')
  endif
endforeach
