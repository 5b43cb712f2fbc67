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
  subdir('graphics')
  subdir('cluster')
endif

subdir('measure')
subdir('cli')
