# How the libraries are built and installed.

# Most of a small file's time goes on the standard headers, so files are compiled several at once. A subproject does so
# whatever its parent does, and in only two units, since nobody edits it. mingw's linker takes minutes on large ones.
usual_size = meson.is_subproject() ? (lib_sources.length() + 1) / 2 : 25
# If the library's last unit is full, Meson 1.0 counts one object too many when it links offload's tool from them.
foreach size : range(on_windows ? 8 : usual_size, lib_sources.length())
  unity_size = size
  if lib_sources.length() % size != 0
    break
  endif
endforeach
unity_options = ['cpp_std=c++20', 'unity_size=@0@'.format(unity_size)]
unity_options += meson.is_subproject() ? ['unity=on'] : []

# The sources need exceptions and RTTI whatever a parent project has chosen, and its warnings are not for them.
library_options = unity_options + ['cpp_eh=default', 'cpp_rtti=true']
# The highest level takes a quarter longer, and makes the library no faster.
library_options += get_option('optimization') == '3' ? ['optimization=2'] : []
lib_common_args = ['-DOCLPP_VERSION="@0@"'.format(meson.project_version()), '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS']
lib_common_args += on_windows ? ['-DNOMINMAX'] : []
if meson.is_subproject()
  library_options += 'werror=false'
  lib_common_args += cpp.get_supported_arguments('-fexceptions', '-frtti', '-w')
  # A debug build keeps the library's line numbers, and does without its variables, which take a fifth of the time.
  lib_common_args += get_option('debug') and cpp.get_argument_syntax() == 'gcc' ? ['-g1'] : []
  # With these large units, g++ would spend a twelfth of its time collecting garbage that is still in use. The number is in KiB.
  lib_common_args += cpp.get_id() == 'gcc' ? ['--param=ggc-min-heapsize=600000'] : []
endif

# A subproject builds only what its parent links, and installs only what that needs to run. So its modules are
# static, since an installed library would have to be built, used or not.
for_developers = get_option('install_development').disable_auto_if(meson.is_subproject()).allowed()
library_kind = get_option('default_library')
if library_kind == 'both' and not for_developers
  library_kind = 'shared'
endif

version_parts = meson.project_version().split('.')
exports = meson.current_source_dir() / 'exports.map'
installed_library = {
  'target_type': library_kind == 'shared' ? 'shared_library' : 'library',
  'override_options': library_options,
  'gnu_symbol_visibility': 'inlineshidden',
  # The library's threads may outlive a dlclose.
  'link_args': host_machine.system() == 'linux' ? ['-Wl,-z,nodelete', '-Wl,--version-script=' + exports] : [],
  'link_depends': exports,
  'version': meson.project_version(),
  # The headers show the layout of objects, which only patch releases keep.
  'soversion': version_parts[0] + '.' + version_parts[1],
  'install': true,
}
library_on_demand = {
  'target_type': 'static_library',
  'override_options': library_options,
  'gnu_symbol_visibility': 'inlineshidden',
  'build_by_default': not meson.is_subproject(),
}
core_settings = for_developers or library_kind == 'shared' ? installed_library : library_on_demand
module_settings = for_developers ? installed_library : library_on_demand
module_args = lib_common_args + (on_windows and for_developers and library_kind != 'static' ? ['-DOCLPP_BUILDING_MODULE_DLL'] : [])

if not for_developers
  subdir_done()
endif

pkgconfig = import('pkgconfig')
opencl_packages = []
foreach dep : system_opencl_deps
  opencl_packages += dep.found() and dep.type_name() == 'pkgconfig' ? [dep] : []
endforeach
# The loader is offered so that only a program that calls it comes to depend on it.
loader_flags = []
if opencl_loader.found() and host_machine.system() == 'darwin'
  loader_flags = ['-Wl,-framework,OpenCL']
elif opencl_loader.found()
  if opencl_loader.type_name() == 'pkgconfig'
    loader_folder = opencl_loader.get_variable('libdir', default_value: '')
    loader_flags += loader_folder != '' ? ['-L' + loader_folder] : []
  endif
  loader_flags += on_windows ? ['-lOpenCL'] : ['-Wl,--push-state,--as-needed', '-lOpenCL', '-Wl,--pop-state']
endif

cmake_values = {'version': meson.project_version()}
foreach name : ['libdir', 'includedir', 'bindir']
  cmake_values += {name: get_option('prefix') / get_option(name)}
endforeach
cmake_folder = get_option('libdir') / 'cmake/oclpp'
foreach name : ['oclpp-config.cmake', 'oclpp-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, format: 'cmake@', install_dir: cmake_folder)
endforeach
install_data('oclpp-opencl.cmake', 'oclpp-functions.cmake', install_dir: cmake_folder)
