project(
  'oclpp',
  'cpp',
  version: '0.2.0',
  meson_version: '>=1.0.1',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'buildtype=release', 'default_library=static', 'unity=on'],
)

cpp = meson.get_compiler('cpp')
on_windows = host_machine.system() == 'windows'
add_project_arguments(cpp.get_supported_arguments('-Wconversion', '-Wshadow=local', '-Wthread-safety'), language: 'cpp')

subdir('lib')
subdir('kernels')

# As a subproject, only the libraries are built unless asked.
features = {}
foreach name : ['tests', 'samples', 'cli', 'benchmarks']
  features += {name: get_option(name).disable_auto_if(meson.is_subproject())}
endforeach

subdir('samples')
if (features['tests'].allowed() or features['benchmarks'].allowed()) and not on_windows
  subdir('test/support')
endif
if features['tests'].allowed()
  subdir('test')
endif
if features['benchmarks'].allowed()
  subdir('test/bench')
endif
