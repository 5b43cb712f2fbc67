# What all the installed libraries have in common.
exports = meson.current_source_dir() / 'exports.map'
library_link_args = []
if host_machine.system() == 'linux'
  # The library's threads may outlive a dlclose.
  library_link_args = ['-Wl,-z,nodelete', '-Wl,--version-script=' + exports]
endif
library_settings = {
  'override_options': ['cpp_std=c++20'],
  'gnu_symbol_visibility': 'inlineshidden',
  'link_args': library_link_args,
  'link_depends': exports,
  'version': meson.project_version(),
  # The headers show the layout of objects, which only patch releases keep.
  'soversion': '.'.join([meson.project_version().split('.')[0], meson.project_version().split('.')[1]]),
  'install': true,
}

cmake_values = {'version': meson.project_version()}
foreach name : ['libdir', 'includedir', 'bindir']
  cmake_values += {name: get_option('prefix') / get_option(name)}
endforeach
foreach name : ['oclpp-config.cmake', 'oclpp-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, format: 'cmake@', install_dir: get_option('libdir') / 'cmake/oclpp')
endforeach
