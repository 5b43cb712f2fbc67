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
# The emulations of extensions. In a list of layers, the last is the first to be called.
layers = {}
if not on_windows and has_layers
  layers += {'faults': fault_layer, 'nvidia': nvidia_faults_layer}
  emulations = {}
  emulations += 'gl' in module_deps and has_glx ? {'gl_sharing': gl_deps + window_deps} : {}
  emulations += has_vulkan_loader ? {'importing': [vulkan_loader_dep]} : {}
  foreach name, deps : emulations
    layers += {
      name: shared_module(
        name + '_layer',
        '../support' / name + '_layer.cpp',
        '../support/sharing_emulation.cpp',
        dependencies: [layer_dep] + deps,
        override_options: test_options,
      ),
    }
  endforeach
endif

# Name: the program, its layers, and its environment.
runs = {}
if 'gl' in module_deps
  gl_support_dep = declare_dependency(
    link_with: static_library(
      'gl_support',
      '../support/gl_context.cpp',
      '../support/gl_window.cpp',
      dependencies: [support_dep.partial_dependency(compile_args: true, includes: true), window_deps],
      override_options: test_options,
    ),
    dependencies: [support_dep, module_deps['gl'], window_deps],
  )
  gl_test = executable('gl_test', 'gl_buffer_test.cpp', 'gl_created_test.cpp', 'gl_image_test.cpp', dependencies: gl_support_dep, override_options: test_options)
  runs += {on_windows ? 'gl_wgl' : 'gl_egl': [gl_test, [], system_opencl]}
  if not on_windows
    under_glx = {'OCLPP_TEST_GL': 'glx'}
    like_nvidia = {'OCLPP_TEST_SHARING': 'NVIDIA'}
    runs += {
      # Mesa then offers none of the newer functions that the module prefers.
      'gl_3_3': [gl_test, [], {'MESA_GL_VERSION_OVERRIDE': '3.3'}],
      'gl_glx': [gl_test, [], under_glx],
      'gl_shared': [gl_test, ['gl_sharing'], {'OCLPP_TEST_PATH': 'shared'}],
      'gl_shared_or_copied': [gl_test, ['importing', 'gl_sharing'], {}],
      'gl_imported': [gl_test, ['importing'], {}],
      'gl_copied': [gl_test, ['nvidia', 'importing', 'gl_sharing'], like_nvidia + {'OCLPP_TEST_PATH': 'copied'}],
      'gl_like_nvidia': [gl_test, ['nvidia', 'importing', 'gl_sharing'], like_nvidia + under_glx],
      'gl_shared_unlisted': [gl_test, ['nvidia', 'importing', 'gl_sharing'], like_nvidia + under_glx + {'OCLPP_TEST_PATH': 'shared'}],
    }
    if has_layers
      each_call_gl = executable('each_call_gl', '../faults/each_call_gl_test.cpp', link_with: fault_layer, dependencies: gl_support_dep, override_options: test_options)
      foreach path, below : {'staged': [], 'shared': ['gl_sharing'], 'copied': ['importing']}
        runs += {'each_call_gl_' + path: [each_call_gl, below + 'faults', {'POCL_DEVICES': 'pthread', 'OCLPP_TEST_PATH': path}]}
      endforeach
    endif
  endif
endif

if has_vulkan_loader
  vulkan_test = executable(
    'vulkan_test',
    'vulkan_test.cpp',
    '../support/vulkan_semaphores.cpp',
    dependencies: [support_dep, module_deps['vulkan'], vulkan_loader_dep],
    override_options: test_options,
  )
  validated = {}
  if cpp.find_library('VkLayer_khronos_validation', required: false).found()
    validated = {'VK_INSTANCE_LAYERS': 'VK_LAYER_KHRONOS_validation', 'VK_LAYER_ENABLES': 'VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT'}
  endif
  runs += {
    'vulkan': [vulkan_test, [], validated],
    'vulkan_imported': [vulkan_test, ['importing'], validated + {'OCLPP_TEST_PATH': 'imported', 'OCLPP_TEST_SEMAPHORES': 'emulated'}],
    'vulkan_copied': [vulkan_test, ['importing'], validated + {'OCLPP_TEST_PATH': 'copied'}],
  }
  if has_layers
    each_call_vulkan = executable(
      'each_call_vulkan',
      '../faults/each_call_vulkan_test.cpp',
      '../support/vulkan_semaphores.cpp',
      link_with: fault_layer,
      dependencies: [support_dep, module_deps['vulkan'], vulkan_loader_dep],
      override_options: test_options,
    )
    runs += {'each_call_vulkan': [each_call_vulkan, ['importing', 'faults'], validated + {'POCL_DEVICES': 'pthread', 'OCLPP_TEST_SEMAPHORES': 'emulated'}]}
  endif
endif

foreach name, run : runs
  needed = []
  paths = []
  foreach layer : run[1]
    needed += layer in layers ? [layers[layer]] : []
    paths += layer in layers ? [layers[layer].full_path()] : []
  endforeach
  # What this build lacks is counted among the tests that are left out.
  if needed.length() < run[1].length()
    continue
  endif
  env = test_env + run[2] + (paths.length() > 0 ? {'OCLPP_DEVICE': '', 'OPENCL_LAYERS': ':'.join(paths)} : {})
  in_x = 'OCLPP_TEST_GL' in run[2]
  test(
    name,
    in_x ? xvfb_run : run[0],
    args: in_x ? ['--auto-servernum', run[0]] : [],
    env: env,
    depends: needed,
    timeout: 600,
    suite: name.startswith('each_call') ? 'faults' : 'graphics',
  )
endforeach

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

foreach name : ['gl_nbody', 'vulkan_julia', 'd3d11_filter']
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
