if has_clhpp and not on_windows
  foreach name, args : {
    'core_exceptions': ['-DCL_HPP_ENABLE_EXCEPTIONS'],
    'core_plain': ['-DCL_HPP_TARGET_OPENCL_VERSION=120'],
  }
    program = executable(name + '_test', 'core_test.cpp', cpp_args: args, dependencies: support_dep, override_options: test_options)
    test(name, program, env: test_env, timeout: 600, suite: 'device')
  endforeach
endif

# Under Wine, this says whether the opencl.dll that stands in this folder is used. With no debugger, a crash
# ends the test at once.
system_opencl = {'WINEDLLOVERRIDES': 'opencl=b;winedbg.exe='}
proxy_opencl = {'WINEDLLOVERRIDES': 'opencl=n,b;winedbg.exe='}

if on_windows
  window_deps = [cpp.find_library('gdi32')]
else
  window_deps = [dependency('glx', required: false, disabler: true), dependency('x11', required: false, disabler: true)]
  xvfb_run = find_program('xvfb-run', required: false, disabler: true)
  has_glx = not is_disabler(window_deps[0]) and not is_disabler(window_deps[1]) and not is_disabler(xvfb_run)
endif
if 'gl' in module_deps
  gl_test = executable(
    'gl_test',
    'gl_buffer_test.cpp',
    'gl_image_test.cpp',
    '../support/gl_context.cpp',
    dependencies: [support_dep, module_deps['gl'], window_deps],
    override_options: test_options,
  )
  test(on_windows ? 'gl_wgl' : 'gl_egl', gl_test, env: test_env + system_opencl, timeout: 600, suite: 'graphics')
  if not on_windows
    # Mesa then offers none of the newer functions that the module prefers.
    test('gl_3_3', gl_test, env: test_env + {'MESA_GL_VERSION_OVERRIDE': '3.3'}, timeout: 600, suite: 'graphics')
    test(
      'gl_glx',
      xvfb_run,
      args: ['--auto-servernum', gl_test],
      env: test_env + {'OCLPP_TEST_GL': 'glx'},
      timeout: 600,
      suite: 'graphics',
    )
    if has_layers
      each_call_gl = executable(
        'each_call_gl',
        '../faults/each_call_gl_test.cpp',
        '../support/gl_context.cpp',
        link_with: fault_layer,
        dependencies: [support_dep, module_deps['gl'], window_deps],
        override_options: test_options,
      )
      layer = shared_module(
        'gl_sharing_layer',
        '../support/gl_sharing_layer.cpp',
        '../support/sharing_emulation.cpp',
        dependencies: [layer_dep] + gl_deps,
        override_options: test_options,
      )
      test(
        'gl_shared',
        gl_test,
        env: test_env + {'OCLPP_DEVICE': '', 'OPENCL_LAYERS': layer.full_path(), 'OCLPP_TEST_PATH': 'shared'},
        depends: layer,
        timeout: 600,
        suite: 'graphics',
      )
      # The last layer is the first to be called.
      foreach path, layers : {'staged': [fault_layer.full_path()], 'shared': [layer.full_path(), fault_layer.full_path()]}
        test(
          'each_call_gl_' + path,
          each_call_gl,
          env: test_env + {'OCLPP_DEVICE': '', 'OPENCL_LAYERS': ':'.join(layers), 'POCL_DEVICES': 'pthread', 'OCLPP_TEST_PATH': path},
          depends: layer,
          timeout: 600,
          suite: 'faults',
        )
      endforeach
    endif
  endif
endif

if 'd3d11' in module_deps
  d3d11_test = executable('d3d11_test', 'd3d11_test.cpp', dependencies: [support_dep, module_deps['d3d11']], override_options: test_options)
  test('d3d11_staged', d3d11_test, env: test_env + system_opencl, timeout: 600, suite: 'graphics')

  # A cross file for Wine says where the headers are.
  opencl_include = meson.get_external_property('opencl_include', '')
  if opencl_include != ''
    entries = custom_target(
      output: 'all_entries.inc',
      command: [find_program('../support/opencl_entries.py'), opencl_include, 'ENTRY({})'],
      capture: true,
    )
    proxy = shared_library(
      'opencl',
      '../support/d3d11_sharing_proxy.cpp',
      '../support/fault_layer.cpp',
      '../support/sharing_emulation.cpp',
      entries,
      name_prefix: '',
      link_args: '-Wl,--export-all-symbols,--exclude-libs,ALL',
      include_directories: '..',
      dependencies: [opencl_headers_dep, dependency('threads')],
      override_options: test_options,
    )
    foreach suffix : ['KHR', 'NV']
      test(
        'd3d11_shared_' + suffix.to_lower(),
        d3d11_test,
        env: test_env + proxy_opencl + {'OCLPP_TEST_SHARING': suffix},
        depends: proxy,
        timeout: 600,
        suite: 'graphics',
      )
    endforeach
    each_call_d3d11 = executable(
      'each_call_d3d11',
      '../faults/each_call_d3d11_test.cpp',
      link_with: proxy,
      dependencies: [support_dep, module_deps['d3d11']],
      override_options: test_options,
    )
    foreach path, sharing : {'staged': {}, 'shared': {'OCLPP_TEST_SHARING': 'KHR'}}
      test(
        'each_call_d3d11_' + path,
        each_call_d3d11,
        env: test_env + proxy_opencl + sharing + {'POCL_DEVICES': 'pthread'},
        timeout: 600,
        suite: 'faults',
      )
    endforeach
  endif
endif

foreach name : ['gl_nbody', 'd3d11_filter']
  if name in samples
    test(
      name,
      find_program('python3'),
      args: [files('../scripts/graphics_samples_test.py'), meson.is_cross_build() ? ['env', 'PATH=/usr/bin:/bin', 'wine'] : [], samples[name]],
      env: script_env,
      timeout: 600,
      suite: 'graphics',
    )
  endif
endforeach
