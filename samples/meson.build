# For the programs that call Vulkan themselves. They leave many fields of its structures zero.
vulkan_loader = dependency('vulkan', method: 'pkg-config', required: false)
has_vulkan_loader = 'vulkan' in module_deps and vulkan_loader.found()
vulkan_loader_dep = declare_dependency(compile_args: '-Wno-missing-field-initializers', dependencies: vulkan_loader)

samples = {}
if features['samples'].allowed()
  foreach name : [
    'quick_start',
    'explicit_objects',
    'chain',
    'sub_buffers_and_maps',
    'threads',
    'coroutines',
    'two_queues',
    'lending',
    'pipeline',
    'images',
    'shared_memory',
    'all_devices',
  ]
    samples += {name: executable(name, name + '.cpp', dependencies: oclpp_dep, override_options: ['cpp_std=c++20'])}
  endforeach
  foreach name : is_disabler(kernels_dep) ? [] : ['conjugate_gradients', 'particle_filter']
    samples += {name: executable(name, name + '.cpp', dependencies: kernels_dep, override_options: ['cpp_std=c++20'])}
  endforeach
  subdir('graphics')
  subdir('tutorial')
  subdir('cluster')
endif

subdir('cli')
